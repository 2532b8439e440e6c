#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "shadeport/api.h"

namespace shadeport {

/// One `#include` directive.
struct IncludeRequest {
  std::string name;                  ///< As written, but with forward slashes.
  std::string includer;              ///< The path of the file that holds the directive.
  bool angled = false;               ///< `<name>`, not `"name"`.
  std::vector<std::string> folders;  ///< Where the language's rules look for it, in order.
};

struct IncludedFile {
  std::string path;                    ///< Names the file in messages and dependencies. One path is one file.
  std::optional<std::string> content;  ///< Read from `path` when absent.
};

/// Gives nothing for a file that does not exist. It is called on the thread that compiles; if it throws a
/// std::exception, the message becomes an error at the directive.
using IncludeCallback = std::function<std::optional<IncludedFile>(const IncludeRequest&)>;

/// Looks in the request's folders on disk, as happens where there is no callback. It does not read the file.
SHADEPORT_API std::optional<IncludedFile> findInclude(const IncludeRequest& request);

}  // namespace shadeport
