#include "run/sim/loader.h"

#include <dlfcn.h>
#include <elf.h>

#include <map>

namespace shadeport::run::sim {
namespace {

struct Variable {
  std::string symbol;
  std::span<std::byte> bytes;
};

/// Shared variables are local to the library, so only its file's full symbol table has them.
std::vector<Variable> sharedVariablesIn(const std::string& file, std::byte* loadedAt, const Dialect& dialect) {
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(file.data());
  const std::span sections(reinterpret_cast<const Elf64_Shdr*>(&file[header.e_shoff]), header.e_shnum);
  const auto nameAt = [&](size_t table, size_t offset) { return &file[sections[table].sh_offset + offset]; };

  std::vector<Variable> variables;
  for (const Elf64_Shdr& table : sections) {
    if (table.sh_type != SHT_SYMTAB) continue;
    const auto* first = reinterpret_cast<const Elf64_Sym*>(&file[table.sh_offset]);
    for (const Elf64_Sym& symbol : std::span(first, table.sh_size / sizeof *first)) {
      if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_shndx >= sections.size()) continue;
      const char* name = nameAt(table.sh_link, symbol.st_name);
      if (dialect.isSharedVariable(nameAt(header.e_shstrndx, sections[symbol.st_shndx].sh_name), name)) {
        variables.push_back({name, {loadedAt + symbol.st_value, symbol.st_size}});
      }
    }
  }
  return variables;
}

}  // namespace

Entry load(const Binary& binary, const Dialect& dialect) {
  void* library = dlopen(binary.library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* launcher = library ? dlsym(library, binary.launcher.c_str()) : nullptr;
  if (!launcher) throw Fault(std::string("cannot load the compiled kernel: ") + dlerror());

  static std::map<void*, std::vector<Variable>> variablesByLibrary;
  const auto [variables, isNew] = variablesByLibrary.try_emplace(library);
  if (isNew) {
    Dl_info info;
    dladdr(launcher, &info);
    const std::optional<std::string> file = readFile(binary.library);
    if (!file) throw Fault("cannot read the compiled kernel");
    variables->second = sharedVariablesIn(*file, static_cast<std::byte*>(info.dli_fbase), dialect);
  }

  Entry entry{reinterpret_cast<void (*)()>(launcher)};
  for (const Variable& variable : variables->second) {
    if (variable.symbol.find(binary.tag) != std::string::npos) entry.sharedVariables.push_back(variable.bytes);
  }
  return entry;
}

}  // namespace shadeport::run::sim
