#include "core/query/simd.hpp"

#include <gtest/gtest.h>

namespace hitlab::test {
namespace {

TEST(Simd, TheBestTargetIsThisProcessors) {
#if defined(__aarch64__)
    EXPECT_EQ(simd_targets()[0].substr(0, 4), "NEON");
#elif defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2")) GTEST_SKIP() << "this processor has no AVX2";
    EXPECT_EQ(simd_targets()[0], "AVX2");
#else
    GTEST_SKIP() << "this processor has no kernels of its own";
#endif
}

}  // namespace
}  // namespace hitlab::test
