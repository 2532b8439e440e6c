#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "frontend/hlsl/sema/program.h"
#include "ir/builder.h"
#include "ir/constant.h"

// What the files of lowering share.
//
// A row of an HLSL matrix is a column in the IR, so `m[i]` is one Extract and mul's operands swap. A matrix that the
// IR lacks (of integers or bools, or with one row or column) is an array of its rows. An array has no majorness, so
// where such a matrix is column-major, its memory holds the transpose.
namespace shadeport::hlsl::lower {

using ir::Inst;
using ir::Op;

/// Something that can be read and perhaps written.
struct Place {
  enum class Kind : uint8_t {
    Value,       ///< `inst` itself.
    Pointer,     ///< `inst` points at it.
    Descriptor,  ///< The resource `variable`, or else the array that `inst` points at, at `indices`.
    Split,       ///< The parts of `variable`.
    Swizzle,     ///< `components` of `base`.
    Row,         ///< Row `inst` of the transposed matrix `base`.
    Component,   ///< Component `inst` of `base`, which can be written only as a whole.
    BitField,    ///< `field`, in the word that `inst` points at.
    Texel,       ///< Of the image `base`, at `indices`.
  };

  Kind kind = Kind::Value;
  const Type* type = nullptr;
  Inst* inst = nullptr;
  Order order = Order::RowMajor;  ///< Of the matrices in the memory that a pointer points at.
  bool isReadOnly = false;
  bool isNonUniform = false;
  std::shared_ptr<const Place> base;
  std::vector<uint32_t> components;
  ir::Operands indices;
  const Variable* variable = nullptr;
  const Field* field = nullptr;

  bool is(Kind other) const { return kind == other; }
};

inline Place valuePlace(const Type* type, Inst* value) { return {Place::Kind::Value, type, value}; }
inline Place pointerPlace(const Type* type, Inst* pointer) { return {Place::Kind::Pointer, type, pointer}; }

/// The globals of one resource; either may not have been needed yet.
struct ResourceGlobals {
  Inst* main = nullptr;
  Inst* companion = nullptr;
};

struct Unit {
  ir::Module& module;
  Program& program;
  Types& types;
  const HlslOptions& options;
  Reporter& reporter;

  std::map<const Type*, const ir::Type*> structs;
  std::map<const Variable*, Inst*> constants;
  std::map<const Inst*, std::string> constantNames;
  std::map<const Inst*, Inst*> tables;  ///< Constants that are indexed at run time, and their globals.
  std::map<const Variable*, Inst*> globals;
  std::map<const Variable*, Inst*> pendingFlags;  ///< True until a static in a function has been initialised.
  std::map<const Variable*, ResourceGlobals> resources;
  /// A function is made once for each list of parameter types, since a reference's type names its memory.
  std::map<std::pair<const Function*, std::vector<const ir::Type*>>, ir::Function*> functions;
  std::deque<std::pair<const Function*, ir::Function*>> queue;
  std::vector<Inst*> precise;  ///< Values and variables that were declared so.
  std::vector<Inst*> descriptorAccesses;
  bool nonUniformIndexEscapes = false;  ///< NonUniformResourceIndex was used outside the brackets.
};

/// Lowers the code of one function.
struct Emitter {
  Unit& unit;
  ir::Builder b;
  const Function* function = nullptr;
  std::map<const Variable*, Place> locals;
  Inst* breakTarget = nullptr;
  Inst* continueTarget = nullptr;
  bool* nonUniformIndex = nullptr;  ///< Set while the index of a descriptor is lowered.

  Types& types() const { return unit.types; }
  ir::Types& irTypes() const { return unit.module.types; }
  [[nodiscard]] Override<ir::Builder> inside(ir::Body& body) { return {b, b.in(body)}; }
  [[nodiscard]] Override<Location> at(Position position) { return {b.location, position.location}; }
  Position position() const { return {b.location}; }
};

// types.cpp
const ir::Type* irType(Unit& unit, const Type* type);
const ir::Type* storedType(Unit& unit, const Type* type, Order order);
bool isStoredTransposed(const Type* type, Order order);
bool isStoredAsItIs(const Type* type, Order order);
/// The struct that a buffer's global holds.
const ir::Type* blockType(Unit& unit, const Type* resource);
const ir::Type* companionBlockType(Unit& unit, const Type* resource);
const ir::Type* imageType(Unit& unit, const Type* resource, std::string format = {});
/// A name such as `Box<float>` as an identifier.
std::string identifierFor(std::string_view name);

// composites.cpp
Inst* rowOf(Emitter& e, Inst* matrix, const Type* type, uint32_t row);
/// Component `index` of a scalar, a vector, or a matrix taken row by row.
Inst* componentOf(Emitter& e, Inst* value, const Type* type, uint32_t index);
/// Applies `compute` to each row where `result` is a matrix. Operands that are not matrices go to every row.
Inst* mapRows(Emitter& e, const Type* result, const std::vector<Place>& operands,
              const std::function<Inst*(const ir::Operands&)>& compute);
Inst* mapComponents(Emitter& e, const ir::Operands& vectors, const std::function<Inst*(const ir::Operands&)>& compute);
Inst* transpose(Emitter& e, Inst* matrix, const Type* type);
Inst* toStored(Emitter& e, Inst* value, const Type* type, Order order);
Inst* fromStored(Emitter& e, Inst* stored, const Type* type, Order order);
Inst* readBitField(Emitter& e, Inst* word, const Field& field);
Inst* writeBitField(Emitter& e, Inst* word, const Field& field, Inst* value);
Inst* fieldOf(Emitter& e, Inst* value, const Field& field);
Inst* buildStruct(Emitter& e, const Type* type, const std::function<Inst*(const Field&)>& valueOf);
/// Fails if two resources that meet differ in a way that HLSL's types do not show.
void requireSameType(Emitter& e, const ir::Type* expected, const Inst* value);

// conversions.cpp
Inst* convert(Emitter& e, Inst* value, const Type* from, const Type* to);
/// Fails for a type that is too large to handle scalar by scalar.
void requireFlattenable(Emitter& e, const Type* type);
/// Fills `type` with the scalars of the values, in order.
Inst* flatten(Emitter& e, const std::vector<Place>& values, const Type* type);

// places.cpp
Place lowerPlace(Emitter& e, const Expr& expr);
Place elementOf(Emitter& e, const Place& place, Inst* index);
Inst* load(Emitter& e, const Place& place);
void store(Emitter& e, const Place& place, Inst* value);
/// Stores into an `out` argument, converting from `type`.
void storeConverted(Emitter& e, const Place& place, Inst* value, const Type* type);

// globals.cpp
Place variablePlace(Emitter& e, const Variable& variable);
void initialiseStatic(Emitter& e, const Variable& variable);
/// Gives a static its first value again, if anything writes to it.
void resetStatic(Emitter& e, const Variable& variable);
Inst* constantTable(Emitter& e, Inst* constant);
/// A pointer to a buffer's struct, or to an image or sampler that is a global.
Inst* resourcePointer(Emitter& e, const Place& resource);
Inst* companionPointer(Emitter& e, const Place& resource);
Inst* loadDescriptor(Emitter& e, const Place& place);

// bindings.cpp
std::map<std::string, std::string> assignBindings(Unit& unit);

// expressions.cpp
Inst* lowerValue(Emitter& e, const Expr& expr);
void lowerDiscarded(Emitter& e, const Expr& expr);

// statements.cpp
void lowerStatement(Emitter& e, const Stmt& stmt);

// functions.cpp
Inst* lowerCall(Emitter& e, const Expr& call);
Inst* emitCall(Emitter& e, const Function& callee, const ir::Operands& arguments);
/// Gives an `in` parameter its value.
void bindParameter(Emitter& e, const Variable& parameter, Inst* value);
void lowerQueuedFunctions(Unit& unit);

// entry_points.cpp
void lowerEntryPoint(Unit& unit, const EntryPoint& entry);

// precise.cpp
/// Marks all the arithmetic that flows into something `precise`.
void propagatePrecise(Unit& unit);

/// An intrinsic's call, with its operands lowered in order. Each is a value, except for a resource, an atomic's
/// target and the `out` arguments.
struct IntrinsicCall {
  const Expr& expr;
  Intrinsic id;
  std::vector<Place> operands;

  Inst* value(size_t index) const { return operands[index].inst; }
  Inst* optional(size_t index) const { return index < operands.size() ? value(index) : nullptr; }
};
Inst* lowerIntrinsic(Emitter& e, const Expr& expr);              // intrinsics.cpp
Inst* lowerByComponent(Emitter& e, const IntrinsicCall& call);   // component_functions.cpp
Inst* lowerOnWhole(Emitter& e, const IntrinsicCall& call);       // vector_functions.cpp
Inst* lowerWave(Emitter& e, const IntrinsicCall& call);          // waves.cpp
Inst* lowerBufferMethod(Emitter& e, const IntrinsicCall& call);  // buffers.cpp
Inst* lowerAtAddress(Emitter& e, const IntrinsicCall& call);
Place wordPlace(Emitter& e, const Expr& word);
Inst* lowerImageMethod(Emitter& e, const IntrinsicCall& call);  // images.cpp
Inst* loadTexel(Emitter& e, const Place& texel);
void storeTexel(Emitter& e, const Place& texel, Inst* value);

}  // namespace shadeport::hlsl::lower
