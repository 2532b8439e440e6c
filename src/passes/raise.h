#pragma once

#include "ir/module.h"

// Passes that remove what a target's language cannot say. One file each.
namespace shadeport::passes {

/// Does signed addition, subtraction, multiplication, negation and left shifts on unsigned integers, where they wrap.
/// A loop counter that its own test keeps in range stays as it is.
void wrapSignedArithmetic(ir::Module& module);

/// The same for a target that computes every narrow integer as an `int`, where only a shift can overflow.
void wrapPromotedArithmetic(ir::Module& module);

/// Turns what is not an expression in C into statements: Insert, Select on aggregates, Unreachable, and the
/// initialiser of shared memory. Gives a vector's shift count the vector's signedness.
void lowerToStatements(ir::Module& module);

/// What a target has no globals for.
struct Ambient {
  bool buffers = false;  ///< With their sizes, and with images and samplers.
  bool privates = false;
  bool sharedMemory = false;
  bool (*builtin)(ir::Builtin) = nullptr;
  bool stageInputs = true;
};

/// Passes these down from the entry point to the functions that use them. There, buffers stay globals for the printer
/// to declare as parameters, and private and shared variables become Vars. A buffer's size becomes a Parameter with
/// the buffer's Inst::global, and a built-in a Parameter with the Builtin as its literal.
void passDown(ir::Module& module, const Ambient& ambient);

}  // namespace shadeport::passes
