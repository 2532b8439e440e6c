#include "shadeport/shadeport.h"

namespace shadeport {

std::string_view version() { return SHADEPORT_VERSION; }

}  // namespace shadeport
