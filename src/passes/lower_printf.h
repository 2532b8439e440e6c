#pragma once

#include "ir/module.h"

namespace shadeport::passes {

/// Turns each Print into a record in an added buffer of words, in set 0 at the first free binding.
///
/// Word 0 counts the words that were asked for, and word 1 is how many fit after these two. A record is written whole
/// or not at all: its length in words, the number of its format, a bit for each argument of 64 bits, and the arguments'
/// components. A narrow number is widened to 32 bits, and one of 64 bits has its low word first.
void lowerPrintf(ir::Module& module);

}  // namespace shadeport::passes
