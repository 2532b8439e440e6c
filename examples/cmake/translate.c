#include <shadeport/shadeport_c.h>
#include <stdio.h>
#include <string.h>

static void answer(void* value, const char* name, const char* includer, int angled, shadeport_include* include) {
  (void)includer;
  (void)angled;
  if (strcmp(name, "value.glsl") == 0) shadeport_include_provide(include, name, value, strlen(value));
}

int main(void) {
  const char* shader =
      "#version 450\n"
      "#include \"value.glsl\"\n"
      "layout(local_size_x = SIZE) in;\n"
      "layout(binding = 0) buffer Data { uint data[]; };\n"
      "void main() { data[gl_GlobalInvocationID.x] = VALUE; }\n";
  const char* arguments[] = {"-t", "cuda", "-D", "SIZE=8"};

  shadeport_result* result =
      shadeport_compile("fill.comp", shader, strlen(shader), arguments, 4, answer, "#define VALUE 42\n");
  if (result == NULL) return 1;
  const int ok = shadeport_result_ok(result);
  fputs(shadeport_result_messages(result), stderr);
  if (ok) fputs(shadeport_result_output(result, 0)->code, stdout);
  shadeport_result_free(result);
  return ok ? 0 : 1;
}
