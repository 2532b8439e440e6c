#pragma once

#include <functional>
#include <vector>

#include "ir/builder.h"

// Changes to the way that control leaves a construct, for the passes that need them.
namespace shadeport::passes {

/// The exits inside `construct` whose targets lie outside it, returns among them.
std::vector<ir::Inst*> exitsLeaving(const ir::Inst* construct);

/// Appends `construct`, with each exit from it that `shouldRoute` picks made to set a flag and take the construct's
/// ordinary way out. After the construct, `if (flag)` takes the exit. An If is put in a Block to be left.
void appendWithRoutedExits(ir::Builder& b, ir::Inst* construct,
                           const std::function<bool(const ir::Inst*)>& shouldRoute);

/// Puts a loop's body, from its first `continue` on, in a Block, and breaks out of that instead.
void replaceContinues(ir::Module& module, ir::Inst* loop);

}  // namespace shadeport::passes
