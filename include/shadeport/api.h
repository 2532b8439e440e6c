#pragma once

// Marks what the shared library exports.
#if !defined(_WIN32)
#define SHADEPORT_API __attribute__((visibility("default")))
#elif defined(SHADEPORT_BUILDING_LIBRARY)
#define SHADEPORT_API __declspec(dllexport)
#else
#define SHADEPORT_API
#endif
