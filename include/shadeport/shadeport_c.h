/* The C API. All strings are UTF-8. Many threads may call these functions at once. */
#pragma once

/* NOLINTBEGIN(modernize-use-using) */
#include <stddef.h>
#include <stdint.h>

#include "shadeport/api.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Owns all that the functions below give from it. */
typedef struct shadeport_result shadeport_result;

/** An include that waits for its answer. */
typedef struct shadeport_include shadeport_include;

/** Is asked for each `#include`, on the compiling thread. Without a call to shadeport_include_provide or
    shadeport_include_from_disk, the file does not exist. */
typedef void (*shadeport_include_callback)(void* user_data, const char* name, const char* includer, int angled,
                                           shadeport_include* include);

/** Copies the file. `path` names it in messages. */
SHADEPORT_API void shadeport_include_provide(shadeport_include* include, const char* path, const void* content,
                                             size_t size);
/** Looks on disk, as happens where there is no callback. */
SHADEPORT_API void shadeport_include_from_disk(shadeport_include* include);

/** Translates `size` bytes at `content`, or the file at `path` if `content` is null. `arguments` are options of the
    command line, such as {"-t", "msl,cuda", "-D", "N=4"}; the target is SPIR-V by default. `callback` may be null.
    Gives null only if memory runs out. */
SHADEPORT_API shadeport_result* shadeport_compile(const char* path, const void* content, size_t size,
                                                  const char* const* arguments, size_t argument_count,
                                                  shadeport_include_callback callback, void* user_data);
SHADEPORT_API void shadeport_result_free(shadeport_result* result);

/** Zero after an error. */
SHADEPORT_API int shadeport_result_ok(const shadeport_result* result);
/** All diagnostics, as the command line prints them. */
SHADEPORT_API const char* shadeport_result_messages(const shadeport_result* result);

typedef struct shadeport_output {
  const char* target; /**< "spirv", "spirv-asm", "hlsl", "msl" or "cuda". */
  const void* code;   /**< Aligned for SPIR-V's words, and followed by a zero byte. */
  size_t size;
  const char* reflection; /**< JSON. */
} shadeport_output;

typedef struct shadeport_diagnostic {
  const char* severity; /**< "error", "warning" or "note". */
  const char* file;
  uint32_t line;
  uint32_t column;
  const char* message;
  const char* rule; /**< Empty but for a portability warning. */
} shadeport_diagnostic;

/* Each of these gives null for an index past the last. */
SHADEPORT_API const shadeport_output* shadeport_result_output(const shadeport_result* result, size_t index);
SHADEPORT_API const shadeport_diagnostic* shadeport_result_diagnostic(const shadeport_result* result, size_t index);
/** The source, then each file that it included. */
SHADEPORT_API const char* shadeport_result_dependency(const shadeport_result* result, size_t index);

SHADEPORT_API const char* shadeport_version(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-use-using) */
