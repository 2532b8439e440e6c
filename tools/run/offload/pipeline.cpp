#include "run/offload/pipeline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <bit>

#include "run/offload/test_file.h"

namespace shadeport::run::offload {
namespace {

using Names = std::initializer_list<std::string_view>;

constexpr uint64_t kMostBufferBytes = uint64_t{1} << 30;
constexpr uint32_t kMostDescriptors = 1U << 16;
constexpr uint32_t kMostPushConstantBytes = 1U << 16;

constexpr ResourceKindInfo kKinds[] = {
    {"StructuredBuffer", 't', ResourceKind::StorageBuffer},
    {"RWStructuredBuffer", 'u', ResourceKind::StorageBuffer},
    {"ByteAddressBuffer", 't', ResourceKind::StorageBuffer},
    {"RWByteAddressBuffer", 'u', ResourceKind::StorageBuffer},
    {"ConstantBuffer", 'b', ResourceKind::UniformBuffer},
    {"Buffer", 't', ResourceKind::UniformTexelBuffer},
    {"RWBuffer", 'u', ResourceKind::StorageTexelBuffer},
    {"Texture2D", 't', ResourceKind::SampledImage},
    {"RWTexture2D", 'u', ResourceKind::StorageImage},
    {"SampledTexture2D", 't', ResourceKind::CombinedImageSampler},
    {"Sampler", 's', ResourceKind::Sampler},
};

/// A YAML node whose mistakes are reported at its line.
class Field {
 public:
  explicit Field(const YAML::Node& node) : node_(node) {}

  uint32_t line() const { return static_cast<uint32_t>(std::max(node_.Mark().line, 0)) + 1; }
  [[noreturn]] void fail(const std::string& message, Status status = Status::Failed) const {
    throw FileError(line(), message, status);
  }

  /// A mistyped key would otherwise weaken a test without a word.
  void allowKeys(Names known) const {
    for (const auto& entry : map()) Field(entry.first).choice(known);
  }
  void refuseKeys(Names keys, std::string_view feature) const {
    for (const std::string_view key : keys) {
      if (const auto field = find(key))
        field->fail(fmt::format("'{}' needs {}, which shadeport-run lacks", key, feature), Status::Unavailable);
    }
  }

  std::optional<Field> find(std::string_view key) const {
    const YAML::Node child = map()[std::string(key)];
    return child.IsDefined() ? std::optional(Field(child)) : std::nullopt;
  }
  Field operator[](std::string_view key) const {
    if (auto child = find(key)) return *child;
    fail(fmt::format("'{}' is missing", key));
  }
  std::vector<Field> items() const {
    if (!node_.IsSequence() && !node_.IsNull()) fail("expected a list");
    std::vector<Field> fields;
    for (const auto& item : node_) {
      // LLVM reads past a doubled comma, and its tests have some.
      if (!item.IsNull()) fields.emplace_back(item);
    }
    return fields;
  }
  std::vector<Field> items(std::string_view key) const {
    const auto list = find(key);
    return list ? list->items() : std::vector<Field>();
  }

  std::string text() const {
    if (!node_.IsScalar()) fail("expected a single value");
    return node_.Scalar();
  }
  uint64_t value(const DataFormat& format) const { return parseValue(text(), format, line()); }
  const DataFormat& format() const { return findDataFormat(text(), line()); }
  uint32_t count() const { return parseCount(text(), line()); }
  uint32_t count(std::string_view key, uint32_t otherwise) const {
    const auto field = find(key);
    return field ? field->count() : otherwise;
  }
  double real() const { return std::bit_cast<double>(value(findDataFormat("Float64", line()))); }
  double real(std::string_view key, double otherwise) const {
    const auto field = find(key);
    return field ? field->real() : otherwise;
  }
  size_t choice(Names names) const {
    const auto* found = std::ranges::find(names, text());
    if (found == names.end())
      fail(fmt::format("'{}' is not one of {}", text(), fmt::join(names.begin(), names.end(), ", ")));
    return found - names.begin();
  }
  template <typename Enum>
  Enum choice(std::string_view key, Names names, Enum otherwise) const {
    const auto field = find(key);
    return field ? static_cast<Enum>(field->choice(names)) : otherwise;
  }

 private:
  const YAML::Node& map() const {
    if (!node_.IsMap()) fail("expected keys and values");
    return node_;
  }

  YAML::Node node_;
};

Bytes readData(const Field& list, const DataFormat& format) {
  Bytes bytes;
  for (const Field& item : list.items()) appendValue(bytes, item.value(format), format);
  return bytes;
}

std::vector<Bytes> readElements(const Field& field, const DataFormat& format) {
  const uint32_t count = field.count("ArraySize", 1);
  if (count == 0 || count > kMostDescriptors)
    field["ArraySize"].fail(fmt::format("ArraySize must be from 1 to {}", kMostDescriptors));
  if (const uint32_t size = field.count("FillSize", 0); size != 0) {
    if (uint64_t{size} * count > kMostBufferBytes)
      field["FillSize"].fail("the buffer is larger than the limit of 1 GiB");
    const auto fill = field.find("FillValue");
    const uint64_t bits = fill ? fill->value(format) : 0;
    Bytes bytes;
    while (bytes.size() < size) appendValue(bytes, bits, format);
    bytes.resize(size);
    return {count, bytes};
  }
  if (field.find("FillValue")) field["FillValue"].fail("FillValue needs a FillSize");
  if (count == 1) return {readData(field["Data"], format)};
  std::vector<Bytes> elements;
  for (const Field& list : field["Data"].items()) elements.push_back(readData(list, format));
  if (elements.size() != count)
    field["Data"].fail(fmt::format("ArraySize is {}, but Data has {} lists", count, elements.size()));
  return elements;
}

Buffer readBuffer(const Field& field) {
  field.allowKeys(
      {"Name", "Format", "Channels", "Stride", "ArraySize", "Data", "FillSize", "FillValue", "OutputProps"});
  Buffer buffer{&field["Format"].format(), field.count("Channels", 1)};
  if (buffer.channels == 0 || buffer.channels > 4) field["Channels"].fail("Channels must be from 1 to 4");
  buffer.elements = readElements(field, *buffer.format);
  if (const auto size = field.find("OutputProps")) {
    size->allowKeys({"Width", "Height", "Depth", "MipLevels"});
    buffer.image = {.size = {(*size)["Width"].count(), (*size)["Height"].count(), (*size)["Depth"].count()},
                    .levels = size->count("MipLevels", 1)};
  }
  return buffer;
}

Sampler readSampler(const Field& field) {
  field.allowKeys(
      {"Name", "Kind", "MinFilter", "MagFilter", "Address", "MinLOD", "MaxLOD", "MipLODBias", "ComparisonOp"});
  Sampler sampler;
  sampler.minFilter = field.choice("MinFilter", {"Nearest", "Linear"}, sampler.minFilter);
  sampler.magFilter = field.choice("MagFilter", {"Nearest", "Linear"}, sampler.magFilter);
  sampler.address = field.choice("Address", {"Repeat", "Mirror", "Clamp", "Border", "MirrorOnce"}, sampler.address);
  sampler.minLod = static_cast<float>(field.real("MinLOD", sampler.minLod));
  sampler.maxLod = static_cast<float>(field.real("MaxLOD", sampler.maxLod));
  sampler.lodBias = static_cast<float>(field.real("MipLODBias", sampler.lodBias));
  if (field.choice("Kind", {"Sampler", "SamplerComparison"}, false)) {
    sampler.comparison = static_cast<Comparison>(field["ComparisonOp"].choice(
        {"Never", "Less", "Equal", "LessEqual", "Greater", "NotEqual", "GreaterEqual", "Always"}));
  }
  return sampler;
}

template <typename Value>
void addNamed(std::map<std::string, Value>& values, const Field& field, Value value) {
  const std::string name = field["Name"].text();
  if (!values.try_emplace(name, std::move(value)).second) field.fail(fmt::format("'{}' is defined twice", name));
}

template <typename Value>
const Value& findNamed(const std::map<std::string, Value>& values, const Field& name, std::string_view list) {
  const auto found = values.find(name.text());
  if (found == values.end()) name.fail(fmt::format("'{}' is not among the {}", name.text(), list));
  return found->second;
}

/// The value as Shadeport's options spell it.
std::string readSpecValue(const Field& field) {
  const DataFormat& format = field["Type"].format();
  const Field value = field["Value"];
  if (format.name == "Bool") return value.choice({"0", "1", "false", "true"}) % 2 != 0 ? "true" : "false";
  if (format.kind == Number::Float && format.bytes != 2) return fmt::format("{}", value.real());
  if (format.kind == Number::Float || format.kind == Number::Hex)
    field["Type"].fail("a specialisation constant cannot have this type");
  return describeValue(value.value(format), format);
}

void readShader(const Field& root, Pipeline& pipeline) {
  const std::vector<Field> shaders = root["Shaders"].items();
  if (shaders.size() != 1 || shaders[0]["Stage"].text() != "Compute")
    root["Shaders"].fail("only a single compute shader can be run", Status::Unavailable);
  shaders[0].allowKeys({"Stage", "Entry", "SpecializationConstants"});
  pipeline.entry = shaders[0]["Entry"].text();
  for (const Field& field : shaders[0].items("SpecializationConstants")) {
    const uint32_t id = field["ConstantID"].count();
    if (!pipeline.specConstants.try_emplace(id, readSpecValue(field)).second)
      field.fail(fmt::format("constant {} is set twice", id));
  }
}

void readDispatch(const Field& field, Pipeline& pipeline) {
  field.allowKeys({"DispatchGroupCount"});
  const std::vector<Field> counts = field["DispatchGroupCount"].items();
  if (counts.size() != 3) field.fail("DispatchGroupCount takes three numbers");
  pipeline.groups = {counts[0].count(), counts[1].count(), counts[2].count()};
}

void readPushConstant(const Field& field, Bytes& block) {
  field.allowKeys({"Format", "Offset", "Data"});
  const Bytes data = readData(field["Data"], field["Format"].format());
  const uint32_t offset = field["Offset"].count();
  if (offset > kMostPushConstantBytes) field["Offset"].fail("the offset is past the limit of 64 KiB");
  block.resize(std::max(block.size(), offset + data.size()));
  std::ranges::copy(data, block.begin() + offset);
}

BoundResource readResource(const Field& field, uint32_t set, const Pipeline& pipeline) {
  field.refuseKeys({"TilesMapped", "IsReserved"}, "sparse resources");
  field.allowKeys({"Name", "Kind", "HasCounter", "DirectXBinding", "VulkanBinding", "HeapIndex"});
  const ResourceKindInfo* kind = std::ranges::find(kKinds, field["Kind"].text(), &ResourceKindInfo::name);
  if (kind == std::end(kKinds)) field["Kind"].fail(fmt::format("'{}' is not a kind of resource", field["Kind"].text()));
  if (kind->hasSampler()) findNamed(pipeline.samplers, field["Name"], "Samplers");
  if (kind->registerClass != 's') findNamed(pipeline.buffers, field["Name"], "Buffers");

  if (const auto index = field.find("HeapIndex"))
    return {.name = field["Name"].text(), .kind = kind, .heapIndex = index->count()};
  const Field directX = field["DirectXBinding"];
  BoundResource resource{field["Name"].text(), kind, {directX["Space"].count(), directX["Register"].count()}};
  if (const auto vulkan = field.find("VulkanBinding")) resource.vulkan = Binding{set, (*vulkan)["Binding"].count()};
  return resource;
}

ResultCheck readResult(const Field& field, const Pipeline& pipeline) {
  field.allowKeys({"Result", "Rule", "Actual", "Expected", "ULPT", "Epsilon", "ZeroTolerance", "DenormMode"});
  const DataFormat* actual = findNamed(pipeline.buffers, field["Actual"], "Buffers").format;
  const DataFormat* expected = findNamed(pipeline.buffers, field["Expected"], "Buffers").format;
  Tolerance tolerance{static_cast<Rule>(field["Rule"].choice({"BufferExact", "BufferFloatULP", "BufferFloatEpsilon"}))};
  if (tolerance.rule != Rule::Exact && (actual != expected || actual->kind != Number::Float)) {
    field["Rule"].fail("this rule compares two buffers of one Float format");
  }
  if (tolerance.rule == Rule::Ulp) tolerance.ulps = field["ULPT"].count();
  if (tolerance.rule == Rule::Epsilon) tolerance.epsilon = field["Epsilon"].real();
  tolerance.nearZero = field.real("ZeroTolerance", 0);
  tolerance.denormalsMayFlush = field.choice("DenormMode", {"Any", "FTZ", "Preserve"}, 0) == 0;
  return {field["Result"].text(), field["Actual"].text(), field["Expected"].text(), tolerance, field.line()};
}

Field parseYaml(const std::string& text) {
  try {
    return Field(YAML::Load(text));
  } catch (const YAML::Exception& error) {
    throw FileError(static_cast<uint32_t>(std::max(error.mark.line, 0)) + 1,
                    "the pipeline is not valid YAML: " + error.msg);
  }
}

}  // namespace

Pipeline readPipeline(const std::string& text) {
  const Field root = parseYaml(text);
  Pipeline pipeline;
  readShader(root, pipeline);
  root.refuseKeys({"AccelerationStructures"}, "ray tracing");
  root.refuseKeys({"RuntimeSettings"}, "Direct3D's root parameters");
  root.allowKeys(
      {"Shaders", "Buffers", "Samplers", "DescriptorSets", "PushConstants", "DispatchParameters", "Results"});

  for (const Field& field : root["Buffers"].items()) addNamed(pipeline.buffers, field, readBuffer(field));
  for (const Field& field : root.items("Samplers")) addNamed(pipeline.samplers, field, readSampler(field));
  uint32_t set = 0;
  for (const Field& list : root["DescriptorSets"].items()) {
    for (const Field& field : list["Resources"].items())
      pipeline.resources.push_back(readResource(field, set, pipeline));
    ++set;
  }
  for (const Field& block : root.items("PushConstants")) {
    for (const Field& field : block["Values"].items()) readPushConstant(field, pipeline.pushConstants);
  }
  if (const auto dispatch = root.find("DispatchParameters")) readDispatch(*dispatch, pipeline);
  for (const Field& field : root.items("Results")) pipeline.results.push_back(readResult(field, pipeline));
  if (pipeline.results.empty()) root.fail("the pipeline has no Results to check; CHECK lines are not read");
  return pipeline;
}

}  // namespace shadeport::run::offload
