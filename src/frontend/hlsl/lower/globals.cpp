#include <algorithm>

#include "frontend/hlsl/lower/emitter.h"
#include "frontend/hlsl/sema/layout.h"

namespace shadeport::hlsl::lower {
namespace {

Packing packingOf(const Unit& unit, bool isConstantBuffer) {
  if (unit.options.layout == HlslLayout::Vulkan) return isConstantBuffer ? Packing::Std140 : Packing::Std430;
  return unit.options.layout == HlslLayout::Direct3D && isConstantBuffer ? Packing::Registers : Packing::Tight;
}

ir::Layout runtimeArrayLayout(const Placement& element) {
  return {.children = {{.stride = static_cast<uint32_t>(element.stride()), .children = {element.layout}}}};
}

ir::Layout bufferLayout(const Unit& unit, const Variable& variable, const Type* type) {
  if (type->is(ResourceFamily::Bytes)) return runtimeArrayLayout({.size = 4});
  // Push constants that are a plain struct are packed like a structured buffer, as DXC has it.
  const bool isConstantBuffer = type->is(ResourceFamily::Constants) && !variable.isPlainStruct;
  const Placement contents = layOut(type->element, type->order, packingOf(unit, isConstantBuffer));
  if (contents.size == 0) fail(variable.position, "'{}' holds nothing", variable.name);
  return type->is(ResourceFamily::Constants) ? contents.layout : runtimeArrayLayout(contents);
}

/// Vulkan spells two formats, and the word "snorm", differently from GLSL.
std::string imageFormat(const Variable& variable) {
  const Attribute* attribute = variable.attributes.find(AttributeKind::ImageFormat);
  std::string format = attribute != nullptr && attribute->text() != "unknown" ? attribute->text() : "";
  if (format == "r11g11b10f") return "r11f_g11f_b10f";
  if (format.ends_with("snorm")) format.insert(format.size() - 5, "_");
  if (format.starts_with("rgb10a2")) format.insert(5, "_");
  return format;
}

const ir::Type* withArraysOf(Unit& unit, const Type* type, const ir::Type* element) {
  if (!type->is(TypeKind::Array)) return element;
  return unit.module.types.array(withArraysOf(unit, type->element, element), type->count);
}

Inst* addResource(Unit& unit, const Variable& variable) {
  const Type* type = variable.type->withoutArrays();
  const ResourceInfo& resource = *type->resource;
  ir::GlobalInfo info{.coherent = variable.isCoherent && resource.isWritable()};
  ir::Space space = ir::Space::Handle;
  const ir::Type* pointee = unit.module.types.sampler();
  if (resource.isBuffer()) {
    space = resource.registerClass == 'b' ? ir::Space::Uniform : ir::Space::Storage;
    if (variable.attributes.has(AttributeKind::PushConstant)) space = ir::Space::PushConstant;
    info.layout = bufferLayout(unit, variable, type);
    info.readOnly = resource.registerClass == 't';
    pointee = blockType(unit, type);
  } else if (!resource.isSampler()) {
    pointee = imageType(unit, type, imageFormat(variable));
  }
  return unit.module.addGlobal(variable.name, space, withArraysOf(unit, variable.type, pointee), std::move(info),
                               variable.position.location);
}

Inst* addCompanion(Unit& unit, const Variable& variable) {
  const Type* type = variable.type->withoutArrays();
  const bool isView = type->is(ResourceFamily::Bytes);
  ir::GlobalInfo info{.layout = isView ? runtimeArrayLayout({.size = 8}) : ir::Layout{.children = {{}}},
                      .coherent = variable.isCoherent};
  return unit.module.addGlobal(variable.name + (isView ? "_wide" : "_counter"), ir::Space::Storage,
                               withArraysOf(unit, variable.type, companionBlockType(unit, type)), std::move(info),
                               variable.position.location);
}

Inst* accessDescriptor(Emitter& e, Inst* global, const Place& place) {
  Inst* pointer = e.b.access(global, place.indices);
  if (std::ranges::all_of(place.indices, [](const Inst* index) { return index->is(Op::Constant); })) return pointer;
  if (place.isNonUniform) pointer->flags |= ir::kNonUniform;
  e.unit.descriptorAccesses.push_back(pointer);
  return pointer;
}

Inst* foldedInitialiser(Unit& unit, const Variable& variable) {
  if (variable.initialiser == nullptr || !variable.initialiser->isConstant) return nullptr;
  ir::Body scratch;
  Emitter e{unit, {unit.module, scratch}};
  Inst* value = lowerValue(e, *variable.initialiser);
  return value->is(Op::Constant) ? value : nullptr;
}

Inst* addSpecConstant(Unit& unit, const Variable& variable) {
  const Attribute& id = *variable.attributes.find(AttributeKind::ConstantId);
  const Inst* fallback = unit.constants.at(&variable);
  for (Inst* other : unit.module.globals) {
    if (!other->is(Op::SpecConstant) || other->literals[0] != id.integer()) continue;
    if (other->type == fallback->type && other->bits == fallback->bits) return other;
    fail(id.position, "'{}' has this id too, with another type or default value", other->name);
  }
  return unit.module.addSpecConstant(variable.name, id.integer(), fallback);
}

Inst* addVariable(Unit& unit, const Variable& variable) {
  const bool isShared = variable.storage == Storage::GroupShared;
  const ir::Type* type = irType(unit, variable.type);
  Inst* global = unit.module.addGlobal(variable.name, isShared ? ir::Space::Workgroup : ir::Space::Private, type, {},
                                       variable.position.location);
  Inst* start = foldedInitialiser(unit, variable);
  if (!isShared && variable.initialiser == nullptr && !variable.type->holdsResources) start = unit.module.zero(type);
  if (start != nullptr) global->operands = {start};
  if (variable.isPrecise) unit.precise.push_back(global);
  return global;
}

Inst* globalOf(Unit& unit, const Variable& variable) {
  Inst*& global = unit.globals[&variable];
  if (global == nullptr)
    global = variable.storage == Storage::SpecConstant ? addSpecConstant(unit, variable) : addVariable(unit, variable);
  return global;
}

}  // namespace

Place variablePlace(Emitter& e, const Variable& variable) {
  if (variable.isFolded) return valuePlace(variable.type, e.unit.constants.at(&variable));
  switch (variable.storage) {
    case Storage::Local:
    case Storage::Parameter:
      if (const auto local = e.locals.find(&variable); local != e.locals.end()) return local->second;
      // It is used in its own initialiser, and has no value yet.
      return pointerPlace(variable.type, e.b.var(irType(e.unit, variable.type), variable.name));
    case Storage::SpecConstant: return valuePlace(variable.type, globalOf(e.unit, variable));
    case Storage::Resource: return {.kind = Place::Kind::Descriptor, .type = variable.type, .variable = &variable};
    case Storage::Split: return {.kind = Place::Kind::Split, .type = variable.type, .variable = &variable};
    case Storage::Constant: {
      const Expr block{.kind = ExprKind::Variable,
                       .type = variable.block->type,
                       .position = e.position(),
                       .variable = variable.block};
      const Expr contents{
          .kind = ExprKind::Contents, .type = block.type->element, .position = block.position, .operands = {&block}};
      return lowerPlace(
          e, {.kind = ExprKind::Member, .index = variable.field, .position = block.position, .operands = {&contents}});
    }
    default: {
      Place place = pointerPlace(variable.type, globalOf(e.unit, variable));
      place.isReadOnly = variable.isConst;
      return place;
    }
  }
}

void initialiseStatic(Emitter& e, const Variable& variable) {
  if (variable.initialiser == nullptr) return;
  Inst* global = globalOf(e.unit, variable);
  if (!global->operands.empty()) return;
  const auto here = e.at(variable.position);
  ir::Body* body = &e.b.body();
  if (variable.isInFunction) {
    Inst*& pending = e.unit.pendingFlags[&variable];
    if (pending == nullptr)
      pending = e.unit.module.addGlobal(variable.name + "_pending", ir::Space::Private, e.irTypes().boolean());
    pending->operands = {e.b.boolean(true)};
    body = &e.b.ifElse(e.b.load(pending))->bodies[0];
    e.b.in(*body).store(pending, e.b.boolean(false));
  }
  const auto inside = e.inside(*body);
  store(e, pointerPlace(variable.type, global), lowerValue(e, *variable.initialiser));
}

void resetStatic(Emitter& e, const Variable& variable) {
  if (!variable.isWritten) return;
  Inst* global = globalOf(e.unit, variable);
  if (global->operands.empty()) return initialiseStatic(e, variable);
  e.b.store(global, global->operands[0]);
}

Inst* constantTable(Emitter& e, Inst* constant) {
  Inst*& table = e.unit.tables[constant];
  if (table != nullptr) return table;
  const auto name = e.unit.constantNames.find(constant);
  table = e.unit.module.addGlobal(name != e.unit.constantNames.end() ? name->second : "table", ir::Space::Constant,
                                  constant->type, {}, e.b.location);
  table->operands = {constant};
  return table;
}

Inst* resourcePointer(Emitter& e, const Place& resource) {
  if (resource.is(Place::Kind::Descriptor)) {
    if (resource.variable == nullptr) return accessDescriptor(e, resource.inst, resource);
    Inst*& global = e.unit.resources[resource.variable].main;
    if (global == nullptr) global = addResource(e.unit, *resource.variable);
    return accessDescriptor(e, global, resource);
  }
  Inst* handle = load(e, resource);
  return resource.type->hasCompanion ? e.b.extract(handle, 0) : handle;
}

Inst* companionPointer(Emitter& e, const Place& resource) {
  if (!resource.is(Place::Kind::Descriptor)) return e.b.extract(load(e, resource), 1);
  if (resource.variable == nullptr)
    fail(e.position(), "a parameter that is an array with no bound has no counters or 64-bit atomics");
  Inst*& global = e.unit.resources[resource.variable].companion;
  if (global == nullptr) global = addCompanion(e.unit, *resource.variable);
  return accessDescriptor(e, global, resource);
}

Inst* loadDescriptor(Emitter& e, const Place& place) {
  if (place.type->is(TypeKind::Array)) {
    if (place.type->count == 0) fail(e.position(), "an array of resources with no bound can only be indexed");
    requireFlattenable(e, place.type);
    ir::Operands elements;
    for (uint32_t i = 0; i < place.type->count; ++i) elements.push_back(load(e, elementOf(e, place, e.b.u32(i))));
    return e.b.construct(e.irTypes().array(elements.front()->type, place.type->count), elements);
  }
  Inst* pointer = resourcePointer(e, place);
  if (!place.type->resource->isBuffer()) return e.b.load(pointer);
  if (!place.type->hasCompanion) return pointer;
  return e.b.construct(irType(e.unit, place.type), {pointer, companionPointer(e, place)});
}

}  // namespace shadeport::hlsl::lower
