#include "backend/cuda/cuda_dialect.h"

namespace shadeport::backend {

const ReservedWords& cudaReservedWords() {
  // nvcc includes much of the C library before any source.
  static constexpr ReservedWords kWords = {
      .keywords =
          "Array BIG_ENDIAN BOOL_MAX BUFSIZ BYTE_ORDER CHAR_* CLOCKS_PER_SEC CLOCK_* CUDA* CU_* Coordinates DBL_* "
          "EOF EXIT_* FD_* FILENAME_MAX FLT_* FP_* HUGE_VAL* HalfBits INFINITY INT_MAX INT_MIN INT_WIDTH Image1D* "
          "Image2D* Image3D* ImageBuffer ImageCube* ImageFields LINE_MAX LITTLE_ENDIAN LLONG_* LONG_* MATH_ERR* "
          "MAXFLOAT MAX_CANON MAX_INPUT MB_* M_1_PI* M_2_* M_E M_LN* M_LOG* M_PI* M_SQRT* NAME_MAX NAN NZERO "
          "PATH_MAX PIPE_BUF R11f_g11f_b10f R16 R16_snorm R16f R16i R16ui R32f R32i R32ui R64i R64ui R8 R8_snorm R8i "
          "R8ui RAND_MAX Rg16* Rg32* Rg8* Rgb10_a2* Rgba16* Rgba32* Rgba8* SCHAR_* SEEK_* SHRT_* SNAN* SSIZE_MAX "
          "SamplerState TIME_UTC TMP_MAX TexelFootprint Texture1D* Texture2D* Texture3D* TextureCube* TextureFields "
          "UCHAR_* UINT_* ULLONG_* ULONG_* USHRT_* WORD_BIT alloca assert blockDim blockIdx cudaArray* cudaDevice* "
          "cudaEvent* cudaHost* cudaMem* cudaStream* cudaSurface* cudaTexture* dim3 errno gridDim linux "
          "math_errhandling offsetof schar stderr stdin stdout threadIdx unix warpSize",
      .functions =
          "abs acos acosf acosh acoshf all any as_float* as_int* as_uint* asin asinf asinh asinhf atan atan2 atan2f "
          "atanf atanh atanhf atomicAdd atomicAnd atomicCAS atomicExch atomicMax atomicMin atomicOr atomicSub "
          "atomicXor bit_cast bit_count bit_reverse ceil ceilf choose_level clock64 component cos cosf cosh coshf "
          "cube_gradient_level device_clock double_to_half exp exp2 exp2f expf fabs fabsf find_lsb find_msb floor "
          "floorf fma fmaf fmax fmaxf fmin fminf fmod fmodf gather_compare gather_texels gradient_level image_load "
          "image_size image_store image_texel isinf isnan ldexp ldexpf load_at log log2 log2f logf make_* max min "
          "mul_high pack_half2x16 pow powf precise_* printf rint rintf rsqrt rsqrtf sample_compare sample_fetch "
          "sample_level sample_nearest select sin sinf sinh sinhf sqrt sqrtf store_at swizzle_* tan tanf tanh tanhf "
          "texel_fetch to_bool* to_char* to_double* to_float* to_half* to_int* to_longlong* to_short* to_uchar* "
          "to_uint* to_ulonglong* to_ushort* trunc truncf unpack_half2x16 wave_reduce_*",
      .library =
          "FILE abort add_weighted address_texel asctime atexit atof atoi atol atomic* bcopy blend_corners "
          "blend_levels bsearch bzero calloc cbrt* channel_bits choose_layer clock* compare_depth copysign* cospi* "
          "ctime cube_direction cube_face cuda* cyl_bessel* daylight decode_channel difftime div drem* "
          "encode_channel erf erfc* erff erfinv* exit exp10* expm1* fadd fclose fdim* fdiv fdivide* ffs "
          "fill_channels filter_texels find_footprint finite* float_to_half_bits fmul footprint_texel fopen free "
          "frexp* fsqrt fsub gamma* getc getchar getenv getline half_bits_to_float half_constant hypot* ilogb* index "
          "initstate isalnum isalpha isdigit isfinite isnormal isspace j0 j1 jn labs ldiv lgamma* llabs llmax llmin "
          "llrint* llround* load_described log10* log1p* logb* lrint* lround* malloc memcmp memcpy memmove memset "
          "mktime modf* nan nanf nearbyint* nextafter* nextdown* nextup* norm norm3d* norm4d* normcdf* normf "
          "on_cube_face perror putc putchar puts qsort rand random rcbrt* read_stored read_texel realloc remainder* "
          "remove remquo* rename rewind rhypot* rindex rnorm* round roundeven* roundf saturate scalb* scanf setstate "
          "signbit signgam significand* sincos* sinpi* srand srandom std store_described strcat strcmp strcpy strlen "
          "surf1D* surf2D* surf3D* surfCubemap* system tex1D* tex2D* tex3D* texCubemap* tgamma* time timespec "
          "timeval timezone tm to_small_float to_snorm to_unorm tolower toupper ullmax ullmin umax umin write_stored "
          "y0 y1 yn"};
  return kWords;
}

}  // namespace shadeport::backend
