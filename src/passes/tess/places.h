#pragma once

#include <optional>
#include <vector>

#include "passes/tess/records.h"

namespace shadeport::tess {

/// Where a stage variable, or a part of one, lies in a record. The other stage may have cut the same locations into
/// other variables, so a place is in one field, or has a child for each of its parts, or is nowhere.
struct Place {
  const ir::Type* type = nullptr;
  std::optional<size_t> field;
  std::vector<uint32_t> path;  ///< Within the field.
  std::vector<Place> children;
  std::optional<size_t> clashesWith;  ///< It is nowhere, as this field has another type at its location.
};

/// `type` must be of the module that the record was laid out in.
Place findPlace(const Record& record, const ir::Type* type, const ir::GlobalInfo& info);

/// The first part of the place that is nowhere, or null.
const Place* findGap(const Place& place);

}  // namespace shadeport::tess
