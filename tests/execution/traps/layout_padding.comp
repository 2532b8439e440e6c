// Stores of whole structs, arrays and matrices leave the padding as it was.
// input: float
#version 450
layout(local_size_x = 1) in;
struct Gaps { float a; vec2 b; vec3 c; };
layout(std430, binding = 0) readonly buffer In { Gaps gaps[2]; float list[2]; mat3x2 m; } src;
layout(std140, binding = 1) buffer Out {
    Gaps gaps[2];                 // => 0. _ 2. 3. 4. 5. 6. _ 8. _ 10. 11. 12. 13. 14. _
    float list[2];                // => 16. _ _ _ 17. _ _ _
    mat3x2 byColumns;             // => 18. 19. _ _ 20. 21. _ _ 22. 23. _ _
    layout(row_major) mat3x2 byRows; // => 18. 20. 22. _ 19. 21. 23. _
    vec3 triples[2];              // => 4. 5. 6. _ _ _ _ _
    vec4 some;                    // => 3. _ 2. _
    layout(offset = 240) vec3 v;  // => _ _ _ _ 12. 13. 14.
    float beside;                 // => 1.5
} dst;

void main() {
    dst.gaps = src.gaps;
    dst.list = src.list;
    dst.byColumns = src.m;
    dst.byRows = src.m;
    dst.triples[0] = src.gaps[0].c;
    dst.some.zx = src.gaps[0].b;
    dst.beside = 1.5;
    dst.v = src.gaps[1].c;
}
