#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "spirv/writer/harness.h"
#include "support/words.h"

namespace shadeport::test::writer {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(SpirvWriterMemory, CopiesOneStructBetweenLayouts) {
  const Program programs[] = {
      Program{"bools, strides and majorness",
              R"(
        struct $Item { flags: vec2<bool>, list: array<u32, 2>, matrix: mat2<vec2<f32>> }
        struct $Holder { item: $Item }
        %padded = global ptr<uniform, $Holder> binding 0 1 layout [0 [0, 16 stride 16, 48 rows 16]]
        %tight = global ptr<storage, $Holder> binding 0 0 layout [0 [0, 8 stride 4, 16 columns 8]]
        fn @main() {
          %whole = load %padded
          store %tight, %whole
        })",
              {1, 0, 5, 6, bitsOf(1), bitsOf(3), bitsOf(2), bitsOf(4)}}
          .with({0, 1}, {77, 0, 9, 9, 5, 9, 9, 9, 6, 9, 9, 9, bitsOf(1), bitsOf(2), 9, 9, bitsOf(3), bitsOf(4), 9, 9}),
      Program{"narrow members and a length",
              R"(
        struct $Pair { a: u8, b: i16 }
        struct $Pairs { first: u32, pairs: array<$Pair, 0> }
        %in = global ptr<storage, $Pairs> binding 0 1 layout [0, 4 stride 4 [0, 2]] readonly
        fn @main() {
          %pairs = access %in, 1u
          %length = array_length %pairs
          call @put %length
          %second = access %pairs, 1i
          %pair = load %second
          %b = extract %pair #1
          %wide: u32 = convert %b
          call @put %wide
        })",
              {2, 0xFFFFFFFE}}
          .with({0, 1}, {0, 0, 0xFFFE0001}),
      {"tables, constants and fresh variables",
       R"(
        %table = global ptr<constant, array<u32, 3>> = array<u32, 3>(4u, 5u, 6u)
        %count = spec_constant 2u #7
        fn @main() {
          %i: ptr<function, u32> = var 0u
          %repeat = loop {
            %index = load %i
            %done = eq %index, %count
            if %done { break %repeat }
            %fresh: ptr<function, u32> = var 10u
            %entry = access %table, %index
            %a = load %entry
            %b = load %fresh
            %sum = add %a, %b
            store %fresh, %sum
            call @put %sum
            %next = add %index, 1u
            store %i, %next
          }
        })",
       {14, 15}}};
  expectResults(programs);
}

TEST(SpirvWriterMemory, AtomicsTakeTheirSignednessFromTheValue) {
  const Program programs[] = {{"integers",
                               R"(
        %shared = global ptr<workgroup, u32>
        fn @main() {
          atomic_store %shared, 5u
          barrier #1
          %a = atomic_min %shared, -3i
          %b = atomic_min %shared, 9u
          call @put %b
          fence #7 #2
          %c = atomic_compare_exchange %shared, 9u, 20u
          %d = atomic_compare_exchange %shared, 9u, 30u
          %e = atomic_sub %shared, 4u
          %f = atomic_or %shared, 3u
          %g = atomic_xor %shared, 1u
          %h = atomic_and %shared, 6u
          %i = atomic_exchange %shared, 1f
          %old: u32 = bitcast %i
          call @put %old
          %j = atomic_load %shared
          call @put %j
        })",
                               {0xFFFFFFFD, 2, bitsOf(1)}},
                              {"floats",
                               R"(
        %shared = global ptr<workgroup, f32>
        fn @main() {
          store %shared, 1f
          %a = atomic_sub %shared, 0.25f
          %b = atomic_max %shared, 0.5f
          %now = load %shared
          %word: u32 = bitcast %now
          call @put %word
        })",
                               {bitsOf(0.75F)}}};
  expectResults(programs);
  EXPECT_THAT(refusalOf(Program{.text = "fn @main() {\n%old = atomic_add %written, 1u\n}"}.wholeText()),
              HasSubstr("memory that threads share"));
}

TEST(SpirvWriterMemory, PointerArgumentsStayReferences) {
  const Program programs[] = {{"parts of variables",
                               R"(
    %shared = global ptr<workgroup, array<u32, 2>>
    fn @bump(%p: ptr<function, u32>) {
      %old = load %p
      %new = add %old, 1u
      store %p, %new
    }
    fn @aliased(%a: ptr<function, u32>, %b: ptr<function, u32>) {
      store %a, 40u
      call @bump %b
    }
    fn @count(%c: ptr<workgroup, u32>) {
      %was = atomic_add %c, 2u
    }
    fn @main() {
      %local: ptr<function, array<u32, 2>> = var array<u32, 2>(1u, 2u)
      %part = access %local, 1u
      call @bump %part
      %x = load %part
      call @put %x
      call @aliased %part, %part
      %y = load %part
      call @put %y
      %element = access %shared, 1u
      store %element, 5u
      call @count %element
      %z = load %element
      call @put %z
    })",
                               {3, 41, 7}}};
  expectResults(programs);
  const std::string assembly = assemblyOf(programs[0].wholeText());
  EXPECT_THAT(assembly, HasSubstr("%bump = OpFunction"));
  EXPECT_THAT(assembly, Not(HasSubstr("%aliased = OpFunction")));
}

}  // namespace
}  // namespace shadeport::test::writer
