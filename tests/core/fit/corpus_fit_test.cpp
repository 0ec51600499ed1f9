#include <map>

#include "core/base/parallel.hpp"
#include "core/fit/contact/contact_fit.hpp"
#include "tests/core/fit/corpus.hpp"
#include "tests/core/fit/models.hpp"

namespace hitlab::test {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr int models_a_family = 1;
#else
constexpr int models_a_family = 20;
#endif

/// The most parts that the first 20 models of each family may have together.
const std::map<std::string_view, std::size_t> pinned_parts{
    {"furniture", 109}, {"crates", 35}, {"rock", 31},    {"tree", 41},  {"tile", 41}, {"road", 39},
    {"door", 63},       {"stairs", 90}, {"vessel", 162}, {"wheel", 58}, {"cart", 120}};

contact::Fitted fitted(const CorpusFamily& family, int number, FitOptions options = {}) {
    options.purpose = FitPurpose::contact;
    return must(contact::fit_for_contact(model_of(corpus_model(family, number)), options, {}));
}

class FitCorpus : public ::testing::TestWithParam<CorpusFamily> {};

TEST_P(FitCorpus, EveryModelPassesWithFewParts) {
    std::vector<contact::Fitted> fits(models_a_family);
    parallel_each(fits.size(), [&](std::size_t i) { fits[i] = fitted(GetParam(), static_cast<int>(i)); });
    std::size_t parts = 0;
    for (std::size_t i = 0; i < fits.size(); ++i) {
        EXPECT_TRUE(fits[i].report.passes()) << i << ": " << fits[i].report.faults();
        parts += fits[i].parts.size();
    }
    EXPECT_LE(parts, pinned_parts.at(GetParam().name));
}

INSTANTIATE_TEST_SUITE_P(Generated, FitCorpus, ::testing::ValuesIn(corpus_families().begin(), corpus_families().end()),
                         [](const auto& each) { return std::string(each.param.name); });

}  // namespace
}  // namespace hitlab::test
