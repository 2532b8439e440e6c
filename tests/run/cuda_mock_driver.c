// Stands in for libcuda.so.1. It is compiled against NVIDIA's cuda.h, so it reads the executor's structs as a driver
// would. It runs no cubin: a launch does by hand what the test's one shader does, and prints what it was given.
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) \
  if (!(condition)) return CUDA_ERROR_INVALID_VALUE

struct CUarray_st {
  CUDA_ARRAY3D_DESCRIPTOR shape;
  size_t rowBytes, height, depth;
  char* bytes;
};

struct CUmipmappedArray_st {
  unsigned count;
  struct CUarray_st levels[4];
};

typedef struct {
  CUmipmappedArray array;
  CUDA_TEXTURE_DESC state;
} TextureObject;

// As docs/cuda.md has them.
typedef struct {
  unsigned long long first, second;
  unsigned width, height, depth, levelsOrPitch, samples, channels, bits, encoding;
} Image;

typedef struct {
  unsigned filters[3], address[3], compare;
  float lodBias, minLod, maxLod, border[4];
} Sampler;

static int alive;

static size_t atLeastOne(size_t size) { return size > 0 ? size : 1; }

static CUresult release(void* object) {
  --alive;
  free(object);
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) { return CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice* device, int ordinal) { return CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) { return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { return CUDA_SUCCESS; }
CUresult cuCtxSynchronize(void) { return CUDA_SUCCESS; }
CUresult cuGetErrorString(CUresult error, const char** text) { return CUDA_SUCCESS; }
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) { return CUDA_SUCCESS; }
CUresult cuModuleUnload(CUmodule module) { return CUDA_SUCCESS; }
CUresult cuMemFree(CUdeviceptr address) { return release((void*)address); }
CUresult cuTexObjectDestroy(CUtexObject object) { return release((void*)object); }
CUresult cuMipmappedArrayDestroy(CUmipmappedArray array) { return release(array); }
CUresult cuSurfObjectDestroy(CUsurfObject object) { return release(NULL); }

CUresult cuEventRecord(CUevent event, CUstream stream) { return CUDA_SUCCESS; }
CUresult cuEventDestroy(CUevent event) { return release(NULL); }

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  ++alive;
  return CUDA_SUCCESS;
}

// By the name that CUDA 12 has too. The launches take 4, 2, 3, 4, 2, 3... milliseconds.
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  static int launches = 2;
  *milliseconds = 2 + launches++ % 3;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice device) {
  *value = which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 7 : 5;
  return CUDA_SUCCESS;
}

// The job before must have freed all that it made.
CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  REQUIRE(alive == 0 && memcmp(image, "\177ELF", 4) == 0);
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  ++alive;
  *address = (CUdeviceptr)malloc(size);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size) {
  memcpy((void*)to, from, size);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size) {
  memcpy(to, (void*)from, size);
  return CUDA_SUCCESS;
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape, unsigned count) {
  const int isWord = shape->Format == CU_AD_FORMAT_FLOAT || shape->Format == CU_AD_FORMAT_UNSIGNED_INT32;
  REQUIRE(count <= 4 && shape->NumChannels != 3 && (isWord || shape->Format == CU_AD_FORMAT_UNSIGNED_INT8));
  REQUIRE(!(shape->Flags & CUDA_ARRAY3D_CUBEMAP) || (shape->Width == shape->Height && shape->Depth % 6 == 0));
  ++alive;
  *array = calloc(1, sizeof **array);
  (*array)->count = count;
  for (unsigned i = 0; i < count; ++i) {
    CUarray level = &(*array)->levels[i];
    level->shape = *shape;
    level->rowBytes = atLeastOne(shape->Width >> i) * shape->NumChannels * (isWord ? 4 : 1);
    level->height = atLeastOne(shape->Height >> i);
    level->depth =
        atLeastOne(shape->Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP) ? shape->Depth : shape->Depth >> i);
    level->bytes = malloc(level->rowBytes * level->height * level->depth);
  }
  return CUDA_SUCCESS;
}

CUresult cuMipmappedArrayGetLevel(CUarray* level, CUmipmappedArray array, unsigned index) {
  REQUIRE(index < array->count);
  *level = &array->levels[index];
  return CUDA_SUCCESS;
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D* copy) {
  const int uploads = copy->dstMemoryType == CU_MEMORYTYPE_ARRAY;
  const CUarray array = uploads ? copy->dstArray : copy->srcArray;
  REQUIRE((uploads ? copy->srcMemoryType : copy->dstMemoryType) == CU_MEMORYTYPE_HOST);
  REQUIRE(copy->WidthInBytes == array->rowBytes && copy->Height == array->height && copy->Depth == array->depth);
  REQUIRE((uploads ? copy->srcPitch * copy->srcHeight : copy->dstPitch * copy->dstHeight) ==
          array->rowBytes * array->height);
  memcpy(uploads ? array->bytes : copy->dstHost, uploads ? copy->srcHost : array->bytes,
         array->rowBytes * array->height * array->depth);
  return CUDA_SUCCESS;
}

CUresult cuTexObjectCreate(CUtexObject* object, const CUDA_RESOURCE_DESC* resource, const CUDA_TEXTURE_DESC* state,
                           const CUDA_RESOURCE_VIEW_DESC* view) {
  REQUIRE(resource->resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY && resource->flags == 0 && view == NULL);
  REQUIRE(state->flags == CU_TRSF_NORMALIZED_COORDINATES && state->addressMode[2] == CU_TR_ADDRESS_MODE_CLAMP);
  REQUIRE(state->mipmapFilterMode == CU_TR_FILTER_MODE_POINT && state->reserved[11] == 0);
  REQUIRE(state->maxMipmapLevelClamp == resource->res.mipmap.hMipmappedArray->count - 1);
  ++alive;
  TextureObject* made = malloc(sizeof *made);
  *made = (TextureObject){resource->res.mipmap.hMipmappedArray, *state};
  *object = (CUtexObject)made;
  return CUDA_SUCCESS;
}

CUresult cuSurfObjectCreate(CUsurfObject* object, const CUDA_RESOURCE_DESC* resource) {
  REQUIRE(resource->resType == CU_RESOURCE_TYPE_ARRAY && resource->flags == 0);
  REQUIRE(resource->res.array.hArray->shape.Flags & CUDA_ARRAY3D_SURFACE_LDST);
  ++alive;
  *object = (CUsurfObject)resource->res.array.hArray;
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream, void** arguments,
                        void** extra) {
  const Image* cube = *(const Image**)arguments[0] + 1;
  const Sampler* sampler = arguments[1];
  const Image *surface = arguments[2], *counters = arguments[3];
  unsigned** rows = *(unsigned***)arguments[4];
  const unsigned* addressed = *(const unsigned**)arguments[5];
  const TextureObject *nearest = (TextureObject*)cube->first, *linear = (TextureObject*)cube->second;
  REQUIRE(nearest->state.filterMode == CU_TR_FILTER_MODE_POINT && linear->state.filterMode == CU_TR_FILTER_MODE_LINEAR);
  REQUIRE(nearest->array == linear->array && nearest->array->levels[0].shape.Flags == CUDA_ARRAY3D_CUBEMAP);
  REQUIRE(surface->second == 0 && counters->first == 0);

  const float* texel = (const float*)nearest->array->levels[1].bytes + 4 * 5;
  ((CUarray)surface->first)->bytes[surface->levelsOrPitch * surface->height] = (char)(255 * texel[0]);
  ((unsigned*)counters->second)[1] += 1;
  rows[1][0] = *addressed;
  printf("%ux%ux%u, %u levels, %u channels of %u bits; address mode %u", cube->width, cube->height, cube->depth,
         cube->levelsOrPitch, cube->channels, cube->bits, sampler->address[0]);
  return CUDA_SUCCESS;
}
