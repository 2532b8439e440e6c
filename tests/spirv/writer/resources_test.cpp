#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "spirv/writer/harness.h"
#include "support/words.h"

namespace shadeport::test::writer {
namespace {

using testing::HasSubstr;
using testing::Not;

/// `%a` holds 10, `%b` 20, and the six buffers of `%grid` 30 to 35. Each of four threads writes what `@pick` gives.
Program picking(const char* name, const char* functions, std::vector<uint32_t> expected) {
  Program program{.name = name, .expected = std::move(expected), .threads = 4};
  program.text = fmt::format(R"(
    %a = global ptr<storage, $Words> binding 0 1 layout [0 stride 4]
    %b = global ptr<storage, $Words> binding 1 0 layout [8 stride 16]
    %grid = global ptr<storage, array<array<$Words, 3>, 2>> binding 0 2 layout [0 stride 4]
    fn @first(%buffer: ptr<storage, $Words>) -> u32 {{
      %front = access %buffer, 0u, 0u
      %word = load %front
      return %word
    }}
    {}
    fn @main() {{
      %id = builtin #local_index
      %low = and %id, 1u
      %isOdd = ne %low, 0u
      %picked = call @pick %id, %isOdd
      %slot = access %out, 0u, %id
      store %slot, %picked
    }})",
                             functions);
  for (uint32_t element = 0; element < 6; ++element) program.with({0, 2, element}, {30 + element});
  return program.with({0, 1}, {10}).with({1, 0}, {0, 0, 20, 0, 0, 0});
}

Program keptInStruct() {
  return picking("members of a struct", R"(
    struct $Context { left: ptr<storage, $Words>, bias: u32, right: ptr<storage, $Words> }
    %context = global ptr<private, $Context> = $Context()
    fn @sum() -> u32 {
      %whole = load %context
      %left = extract %whole #0
      %bias = extract %whole #1
      %member = access %context, 2u
      %right = load %member
      %x = call @first %left
      %y = call @first %right
      %difference = sub %y, %x
      %total = add %difference, %bias
      return %total
    }
    fn @pick(%thread: u32, %odd: bool) -> u32 {
      %made: $Context = construct %a, %thread, %b
      store %context, %made
      %r = call @sum
      return %r
    })",
                 {10, 11, 12, 13});
}

TEST(SpirvWriterResources, BuffersMayBeKeptAndChosen) {
  const Program programs[] = {keptInStruct(),
                              picking("returned from a branch", R"(
        fn @choose(%c: bool) -> ptr<storage, $Words> {
          if %c { return %b }
          return %a
        }
        fn @pick(%thread: u32, %odd: bool) -> u32 {
          %chosen = call @choose %odd
          %r = call @first %chosen
          return %r
        })",
                                      {10, 20, 10, 20}),
                              picking("an element or a whole declaration", R"(
        fn @pick(%thread: u32, %odd: bool) -> u32 {
          %column = shr %thread, 1u
          %element = access %grid, 1i, %column !non_uniform
          %chosen = select %odd, %element, %a
          %r = call @first %chosen
          return %r
        })",
                                      {10, 33, 10, 34}),
                              picking("a row, and then an element of it", R"(
        fn @pick(%thread: u32, %odd: bool) -> u32 {
          %top = access %grid, 0u
          %row: ptr<function, ptr<storage, array<$Words, 3>>> = var %top
          if %odd {
            %bottom = access %grid, 1u
            store %row, %bottom
          }
          %kept = load %row
          %last = access %kept, 2u
          %element: ptr<function, ptr<storage, $Words>> = var %last
          %chosen = load %element
          %r = call @first %chosen
          return %r
        })",
                                      {32, 35, 32, 35}),
                              picking("a local array", R"(
        fn @pick(%thread: u32, %odd: bool) -> u32 {
          %corner = access %grid, 0u, 1u
          %all: array<ptr<storage, $Words>, 4> = construct %b, %a, %corner, %b
          %list: ptr<function, array<ptr<storage, $Words>, 4>> = var %all
          %entry = access %list, %thread
          %chosen = load %entry
          %r = call @first %chosen
          return %r
        })",
                                      {20, 10, 31, 20})};
  expectResults(programs);
}

TEST(SpirvWriterResources, CostNoSwitchWhereOnlyOneCanBeMeant) {
  const std::string assembly = assemblyOf(keptInStruct().wholeText());
  EXPECT_THAT(assembly, Not(HasSubstr("OpSwitch")));
  EXPECT_THAT(assembly, HasSubstr("%sum = OpFunction"));
  EXPECT_THAT(assembly, Not(HasSubstr("%grid")));
}

TEST(SpirvWriterResources, OneThatIsNeverAssignedIsRefused) {
  const Program program = picking("", R"(fn @pick(%thread: u32, %odd: bool) -> u32 {
    %empty: ptr<function, ptr<storage, $Words>> = var
    %chosen = load %empty
    %r = call @first %chosen
    return %r
  })",
                                  {});
  EXPECT_THAT(refusalOf(program.wholeText()), HasSubstr("nothing is ever assigned"));
}

/// `%t` is a 2x2 image of 1 to 4 above a level of 9, and `%s` a sampler; the body defines a `vec4<f32>`, `%r`.
Program sampling(const std::string& body, uint32_t expected, const char* globals = "") {
  Program program{.name = body, .expected = {expected}};
  program.text = fmt::format(R"(
    %images = global ptr<handle, array<image<f32, 2d>, 2>> binding 0 1
    %nearest = global ptr<handle, sampler> binding 0 2
    %linear = global ptr<handle, sampler> binding 0 3
    {}
    fn @main() {{
      %zero = builtin #local_index
      %signed: i32 = bitcast %zero
      %one = add %signed, 1i
      %right: vec2<i32> = construct %one, 0i
      %first = access %images, %zero !non_uniform
      %t = load %first
      %s = load %nearest
      %both: sampled<image<f32, 2d>> = combine_sampler %t, %s
      {}
      %x = extract %r #0
      %word: u32 = convert %x
      call @put %word
    }})",
                             globals, body);
  program.with({0, 1, 0}, {bitsOf(1), bitsOf(2), bitsOf(3), bitsOf(4), bitsOf(9)})
      .with({0, 1, 1}, {bitsOf(20), bitsOf(40)});
  program.job.images = {{{0, 1, 0}, {.format = "r32f", .size = {2, 2, 1}, .levels = 2}},
                        {{0, 1, 1}, {"r32f", {2, 1, 1}}}};
  program.job.samplers[{0, 2}] = {run::Filter::Nearest, run::Filter::Nearest};
  return program;
}

TEST(SpirvWriterImages, AreSampledLoadedAndMeasured) {
  const std::string sample = "%r: vec4<f32> = image_sample %both, vec2<f32>(0.25f, 0.25f), ";
  const Program programs[] = {
      sampling(sample + "1f #4", 9),
      sampling(sample + "0f, vec2<i32>(1i, 1i) #20", 4),
      sampling(sample + "0f, %right #20", 2),
      sampling(sample + "vec2<f32>(1f, 0f), vec2<f32>(0f, 1f) #8", 9),
      sampling(sample + "vec2<f32>(), vec2<f32>(), vec2<i32>(0i, 1i) #24", 3),
      sampling("%r: vec4<f32> = image_gather %both, vec2<f32>(0.5f, 0.5f), %right #16 #0", 4),
      sampling("%r: vec4<f32> = image_load %t, vec2<i32>(0i, 1i), 0i, %right #20", 4),
      sampling("%i: image<f32, 2d> = image_of %both\n%r: vec4<f32> = image_load %i, vec2<u32>(), 1u #4", 9),
      sampling("%r: vec2<u32> = image_size %t, 1u", 1),
      sampling("%n: u32 = image_levels %t\n%r: vec2<u32> = construct %n", 2),
      sampling(R"(%all = load %images
        %list: ptr<function, array<image<f32, 2d>, 2>> = var %all
        %entry = access %list, %one
        %image = load %entry
        %smooth = load %linear
        %yes = eq %zero, 0u
        %filter = select %yes, %smooth, %s
        %pair: sampled<image<f32, 2d>> = combine_sampler %image, %filter
        %r: vec4<f32> = image_sample %pair, vec2<f32>(0.5f, 0.5f), 0f #4)",
               30)};
  expectResults(programs, std::span(kVersions, 2));
  EXPECT_THAT(refusalOf(sampling(sample + "0.5f, %right #20", 0).wholeText()), HasSubstr("constant texel offset"));
  EXPECT_THAT(refusalOf(sampling(sample + "0f #2", 0).wholeText()), HasSubstr("multiple of 4 threads"));
}

TEST(SpirvWriterImages, AreWrittenAndUpdatedAtomically) {
  Program program{"storage images",
                  R"(
    %counts = global ptr<handle, image<u32, 1d, arrayed, storage, r32ui>> binding 0 1 coherent
    %narrow = global ptr<handle, image<i16, buffer, storage>> binding 0 2
    fn @main() {
      %texel: ptr<texel, u32> = image_texel %counts, vec2<u32>(0u, 1u)
      %old = atomic_add %texel, 4u
      %image = load %counts
      %local: ptr<function, image<u32, 1d, arrayed, storage, r32ui>> = var %image
      %kept = load %local
      %same: ptr<texel, u32> = image_texel %kept, vec2<u32>(0u, 1u)
      %later = atomic_add %same, 1u
      %now: vec4<u32> = image_load %image, vec2<u32>(0u, 1u) #0
      %count = extract %now #0
      call @put %count
      %buffer = load %narrow
      image_store %buffer, 1u, vec4<i16>(i16(0xfffe), i16(0), i16(0), i16(0)) #0
      %back: vec4<i16> = image_load %buffer, 1u #0
      %first = extract %back #0
      %wide: u32 = convert %first
      call @put %wide
      %size: u32 = image_size %buffer
      call @put %size
    })",
                  {7, 0xFFFFFFFE, 4}};
  program.with({0, 1}, {1, 2}).with({0, 2}, {0, 0});
  program.job.images = {{{0, 1}, {.layers = 2}}, {{0, 2}, {"r16i"}}};
  expectResults({&program, 1});
}

TEST(SpirvWriterImages, HoldDoublesAsPairsOfWords) {
  Program program{"doubles",
                  R"(
    %doubles = global ptr<handle, image<f64, buffer, storage>> binding 0 1

    fn @main() {
      %buffer = load %doubles
      %given: vec4<f64> = image_load %buffer, 0u #0
      %swapped = swizzle %given #1 #0 #2 #3
      image_store %buffer, 1u, %swapped #0
      %back: vec4<f64> = image_load %buffer, 1u #0
      %first = extract %back #0
      %word: u32 = convert %first
      call @put %word
    })",
                  {3}};
  program.with({0, 1}, {0, 0x40000000, 0, 0x40080000, 0, 0, 0, 0}).job.images[{0, 1}] = {"rgba32ui"};
  expectResults({&program, 1});
}

}  // namespace
}  // namespace shadeport::test::writer
