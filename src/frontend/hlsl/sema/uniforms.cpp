#include "frontend/hlsl/sema/context.h"

namespace shadeport::hlsl::sema {
namespace {

constexpr uint64_t kMostSplitParts = 4096;

Variable* addBlock(Context& c, const std::string& name, Position position, std::string_view kind) {
  Record* record = c.types.addRecord(TypeKind::Struct, name + "_t", position);
  record->scope = c.addScope(nullptr);
  record->isComplete = true;
  Variable* block =
      c.addVariable(name, position, c.types.resource(*findResource(kind), record->type), Storage::Resource);
  c.program.resources.push_back(block);
  return block;
}

void placeInBlock(Context& c, Variable& variable, Order order, std::optional<uint32_t> offset) {
  for (const auto& [kind, attribute] : variable.attributes.all) {
    if (kind != AttributeKind::Offset) fail(attribute.position, "attribute '{}' is for a resource", ruleOf(kind).name);
    offset = attribute.integer();
  }
  if (c.site.block == nullptr && c.looseGlobals == nullptr) {
    c.looseGlobals = addBlock(c, "Globals", variable.position, "ConstantBuffer");
  }
  variable.storage = Storage::Constant;
  variable.block = c.site.block != nullptr ? c.site.block : c.looseGlobals;
  std::vector<Field>& fields = variable.block->type->element->record->fields;
  variable.field = static_cast<uint32_t>(fields.size());
  fields.push_back({variable.name, variable.position, variable.type, order, variable.field});
  fields.back().offset = offset;
}

void requireAttributeTarget(const Variable& variable, AttributeKind kind, bool fits, std::string_view target) {
  const Attribute* attribute = variable.attributes.find(kind);
  if (attribute != nullptr && !fits) fail(attribute->position, "attribute '{}' is for {}", ruleOf(kind).name, target);
}

/// Takes the register of the resource's class, and moves it on past the resource.
void placeResource(Context& c, Variable& variable, std::vector<Register>& registers) {
  const Type* type = variable.type->withoutArrays();
  const ResourceInfo& resource = *type->resource;
  requireAttributeTarget(variable, AttributeKind::CounterBinding, resource.hasElements() && resource.isWritable(),
                         "a structured buffer that has a counter");
  requireAttributeTarget(variable, AttributeKind::ImageFormat, type->is(ResourceFamily::Image),
                         "a texture or a typed buffer");
  for (Register& slot : registers) {
    const bool isForItsSampler = resource.combined && slot.registerClass == 's' && !variable.slot;
    if (slot.registerClass != resource.registerClass && slot.registerClass != 0 && !isForItsSampler) continue;
    variable.slot = slot;
    slot.index += static_cast<uint32_t>(variable.type->leaves);
  }
  if (resource.family == ResourceFamily::Append || resource.family == ResourceFamily::Consume)
    type->hasCompanion = true;
  c.program.resources.push_back(&variable);
}

void placePart(Context& c, Variable& variable, Order order, std::vector<Register>& registers) {
  const Type* type = variable.type;
  if (!type->holdsResources) return placeInBlock(c, variable, order, {});
  if (type->withoutArrays()->is(TypeKind::Resource)) return placeResource(c, variable, registers);
  variable.storage = Storage::Split;
  const bool isArray = type->is(TypeKind::Array);
  const size_t count = isArray ? type->count : type->record->fields.size();
  for (size_t i = 0; i < count; ++i) {
    const Field* field = isArray ? nullptr : &type->record->fields[i];
    if (field != nullptr && field->bitWidth != 0)
      refuse(field->position, "a global struct with resources cannot have bit fields");
    const std::string name = fmt::format("{}.{}", variable.name, isArray ? std::to_string(i) : field->name);
    Variable* part = c.addVariable(name, variable.position, isArray ? type->element : field->type, Storage::Resource);
    part->isCoherent = variable.isCoherent;
    placePart(c, *part, isArray ? order : field->order, registers);
    variable.parts.push_back(part);
  }
}

void placeStructOfResources(Context& c, Variable& variable, std::vector<Register>& registers) {
  if (variable.type->leaves > kMostSplitParts)
    fail(variable.position, "'{}' has more than {} parts", variable.name, kMostSplitParts);
  const size_t first = c.program.resources.size();
  placePart(c, variable, Order::ColumnMajor, registers);
  const Attribute* binding = variable.attributes.find(AttributeKind::Binding);
  for (size_t i = first; binding != nullptr && i < c.program.resources.size(); ++i) {
    Attribute own = *binding;
    own.arguments[0] = int64_t{binding->integer()} + static_cast<int64_t>(i - first);
    c.program.resources[i]->attributes.all.emplace(AttributeKind::Binding, own);
  }
}

void placePushConstants(Context& c, Variable& variable) {
  if (variable.type->is(TypeKind::Struct) && !variable.type->holdsResources) {
    variable.isPlainStruct = true;
    variable.type = c.types.resource(*findResource("ConstantBuffer"), variable.type);
  }
  requireAttributeTarget(variable, AttributeKind::PushConstant, variable.type->is(ResourceFamily::Constants),
                         "a struct or a ConstantBuffer");
  requireAttributeTarget(variable, AttributeKind::Binding, false, "a resource, and push constants have no binding");
  c.program.resources.push_back(&variable);
}

void requireRegisterClass(const Variable& variable, const std::vector<Register>& registers) {
  const Type* type = variable.type->withoutArrays();
  if (variable.slot || registers.empty()) return;
  fail(registers.front().position, "'{}' needs a '{}' register, not '{}'", variable.name, type->resource->registerClass,
       registers.front().registerClass);
}

}  // namespace

void placeUniform(Context& c, Variable& variable, const ast::Declarator& declarator, Order order) {
  if (variable.attributes.has(AttributeKind::PushConstant)) return placePushConstants(c, variable);
  if (!variable.type->holdsResources) return placeInBlock(c, variable, order, declarator.packOffset);
  std::vector<Register> registers = declarator.registers;
  if (!variable.type->withoutArrays()->is(TypeKind::Resource)) return placeStructOfResources(c, variable, registers);
  placeResource(c, variable, registers);
  requireRegisterClass(variable, registers);
}

void declareBuffer(Context& c, const ast::Decl& decl) {
  Variable* block = addBlock(c, std::string(decl.head.text()), decl.head.position(),
                             decl.isTextureBuffer ? "TextureBuffer" : "ConstantBuffer");
  block->attributes = checkAttributes(c, decl.attributes, kOnBuffer);
  for (const Register& slot : decl.head.registers) {
    if (slot.registerClass == block->type->resource->registerClass || slot.registerClass == 0) block->slot = slot;
  }
  c.attempt([&] { requireRegisterClass(*block, decl.head.registers); });
  const Override inside(c.site.block, block);
  std::vector<const Stmt*> unused;
  for (const ast::Decl* member : decl.members) declare(c, *member, unused);
}

const Expr* readHeap(Context& c, const Expr& entry, const Type* type) {
  const bool isSamplerHeap = entry.index == 1;
  const char* name = isSamplerHeap ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap";
  if (type->resource->isSampler() != isSamplerHeap) fail(entry.position, "{} holds no '{}'", name, spell(type));
  Variable*& heap = c.heaps[type];
  if (heap == nullptr) {
    heap = c.addVariable(name, entry.position, c.types.array(type, 0), Storage::Resource);
    heap->isHeap = true;
    std::vector<Register> none;
    placeResource(c, *heap, none);
  }
  return c.addExpr(ExprKind::Index, type, entry.position, {referTo(c, heap, entry.position), entry.operands[0]});
}

}  // namespace shadeport::hlsl::sema
