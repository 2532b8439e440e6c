#include "frontend/hlsl/sema/scope.h"

#include <algorithm>

namespace shadeport::hlsl {

bool fits(const Symbol& symbol, Wanted wanted) {
  if (symbol.failure) return true;
  if (wanted == Wanted::Value) return symbol.isObject() || symbol.isFunction();
  return symbol.isType() || (wanted == Wanted::Qualifier && symbol.space != nullptr);
}

std::vector<const Symbol*> Scope::findHere(std::string_view name, Wanted wanted) const {
  std::vector<const Symbol*> found;
  std::vector<const Scope*> searched = {this};
  for (size_t i = 0; i < searched.size(); ++i) {
    const Scope& scope = *searched[i];
    if (const auto entry = scope.symbols.find(name); entry != scope.symbols.end() && fits(entry->second, wanted)) {
      found.push_back(&entry->second);
      if (scope.record != nullptr) break;  // A member hides those of the base.
    }
    for (const Scope* imported : scope.imports) {
      if (std::ranges::find(searched, imported) == searched.end()) searched.push_back(imported);
    }
  }
  return found;
}

std::vector<const Symbol*> Scope::find(std::string_view name, Wanted wanted) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->parent) {
    if (scope->symbols.empty() && scope->imports.empty()) continue;
    if (std::vector<const Symbol*> found = scope->findHere(name, wanted); !found.empty()) return found;
  }
  return {};
}

const Symbol* Scope::findLoopVariable(std::string_view name) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->parent) {
    if (const auto entry = scope->loopVariables.find(name); entry != scope->loopVariables.end()) return &entry->second;
  }
  return nullptr;
}

}  // namespace shadeport::hlsl
