#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ir/builder.h"

namespace shadeport::passes {

/// Makes each helper function once for its name and argument types.
class Helpers {
 public:
  /// Builds a helper's body from its parameters, and gives the result.
  using Body = std::function<ir::Inst*(ir::Builder&, const ir::Operands&)>;

  /// `signature` is the name and then the parameters' names, with spaces between: "lerp x y a".
  ir::Inst* call(ir::Builder& b, std::string_view signature, const ir::Operands& arguments, const Body& body);

 private:
  std::map<std::pair<std::string, std::vector<const ir::Type*>>, ir::Function*> made_;
};

}  // namespace shadeport::passes
