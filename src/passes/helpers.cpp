#include "passes/helpers.h"

#include <algorithm>

namespace shadeport::passes {

using namespace ir;

Inst* Helpers::call(Builder& b, std::string_view signature, const Operands& arguments, const Body& body) {
  const auto nextWord = [&] {
    std::string word(signature.substr(0, signature.find(' ')));
    signature.remove_prefix(std::min(word.size() + 1, signature.size()));
    return word;
  };
  const std::string name = nextWord();
  std::vector<const Type*> types;
  for (const Inst* argument : arguments) types.push_back(argument->type);
  Function*& function = made_[{name, types}];
  if (function == nullptr) {
    function = b.module().addFunction(name, nullptr, b.location);
    function->isHelper = true;
    for (const Type* type : types) b.module().addParameter(function, nextWord(), type);
    Builder inside = b.in(function->body);
    Inst* result = body(inside, function->parameters);
    inside.ret(result);
    function->returnType = result->type;
  }
  return b.call(function, arguments);
}

}  // namespace shadeport::passes
