// Stands in for the bridge in the program, where glslang is a shared library. Its static constructors take longer than
// a whole run that needs no GLSL.
#include <dlfcn.h>

#include "frontend/glsl/glslang_bridge.h"

namespace {

struct Bridge {
  Bridge() {
    // The program's run path leads to it.
    void* const module = dlopen("libshadeport-glslang.so", RTLD_LAZY | RTLD_LOCAL);
    if (module != nullptr) run = reinterpret_cast<decltype(run)>(dlsym(module, "shadeport_run_glslang"));
    if (run == nullptr) fault = dlerror();
  }

  decltype(&shadeport_run_glslang) run = nullptr;
  std::string fault;
};

}  // namespace

void shadeport_run_glslang(const shadeport::frontend::GlslangRequest& request,
                           shadeport::frontend::GlslangAnswer& answer) {
  static const Bridge bridge;
  answer.loadingFault = bridge.fault;
  if (bridge.run != nullptr) bridge.run(request, answer);
}
