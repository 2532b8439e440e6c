#include "passes/tess/places.h"

namespace shadeport::tess {
namespace {

using namespace ir;

/// Enters the child of `place` that holds the location which is `ahead` of its start.
void descend(Place& place, uint32_t& ahead) {
  uint32_t index = 0;
  for (; ahead >= locationsIn(place.type->child(index)); ++index) ahead -= locationsIn(place.type->child(index));
  place.path.push_back(index);
  place.type = place.type->child(index);
}

Place componentsOf(const Place& vector, const Type* type, uint32_t first) {
  if (vector.type->scalar() != type->scalar() || first + type->width() > vector.type->width()) {
    return {.type = type, .clashesWith = vector.field};
  }
  Place place{type};
  for (uint32_t i = 0; i < type->width(); ++i) {
    Place& component = place.children.emplace_back(Place{type->scalar(), vector.field, vector.path});
    component.path.push_back(first + i);
  }
  return type->isScalar() ? place.children[0] : place;
}

Place findLocated(const Record& record, const Type* type, uint32_t location, uint32_t component) {
  for (size_t i = 0; i < record.size(); ++i) {
    const Field& field = record[i];
    if (field.builtin || location < field.location || location - field.location >= locationsIn(field.type)) continue;
    Place place{field.type, i};
    for (uint32_t ahead = location - field.location;; descend(place, ahead)) {
      if (place.type == type && ahead == 0 && component == 0) return place;
      if (place.type->isScalarOrVector()) break;
    }
    if (type->isScalarOrVector()) return componentsOf(place, type, component / (type->scalar()->bits == 64 ? 2 : 1));
  }
  Place place{type};
  for (uint32_t i = 0; !type->isScalarOrVector() && i < type->childCount(); ++i) {
    place.children.push_back(findLocated(record, type->child(i), location, component));
    location += locationsIn(type->child(i));
  }
  return place;
}

Place findElement(const Record& record, Builtin builtin, const Type* type, uint32_t element) {
  for (size_t i = 0; i < record.size(); ++i) {
    const Field& field = record[i];
    if (field.builtin != builtin || element < field.location) continue;
    if (field.type->isScalar() && element == field.location) return {type, i};
    if (element - field.location < field.type->count) return {type, i, {element - field.location}};
  }
  return {type};
}

}  // namespace

Place findPlace(const Record& record, const Type* type, const GlobalInfo& info) {
  if (!info.builtin) return findLocated(record, type, info.location.value_or(0), info.component);
  for (size_t i = 0; i < record.size(); ++i) {
    if (record[i].builtin == info.builtin && (record[i].type == type || type->holdsIntegers())) return {type, i};
  }
  Place place{type};
  for (uint32_t i = 0; type->is(TypeKind::Array) && i < type->count; ++i) {
    place.children.push_back(findElement(record, *info.builtin, type->element, i));
  }
  return place;
}

const Place* findGap(const Place& place) {
  for (const Place& child : place.children) {
    if (const Place* gap = findGap(child)) return gap;
  }
  return place.field || !place.children.empty() ? nullptr : &place;
}

}  // namespace shadeport::tess
