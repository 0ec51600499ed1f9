#include <numeric>
#include <set>
#include <tuple>

#include "core/experiment/experiment.hpp"

#include "core/base/profiler.hpp"
#include "core/experiment/report.hpp"
#include "core/io/documents/trace_file.hpp"
#include "core/io/json.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

/// Returns times around `level` with 2% noise, as on a machine that is three times slower in every third round.
Timings made_up(const char* variant, double level, std::uint64_t seed, double noise = 0.02) {
    Random random(seed);
    Timings timings{"engine", variant};
    for (int round = 0; round < 21; ++round)
        timings.seconds.push_back(level * (round % 3 == 0 ? 3 : 1) * std::exp(noise * random.normal()));
    return timings;
}

TEST(Statistics, QuantilesInterpolate) {
    EXPECT_EQ(median({9, 1, 5}), 5);
    EXPECT_EQ(median({4, 1, 2, 100}), 3);
    EXPECT_EQ(quantile({7}, 0.99), 7);
    EXPECT_EQ(quartiles({1, 2, 3, 4, 5}).high, 4);
}

TEST(Statistics, TheIntervalHasTheSignTestsRanks) {
    for (const auto& [count, rank] : {std::pair(6, 1), {9, 2}, {21, 6}, {41, 14}, {100, 40}}) {
        std::vector<double> values(count);
        std::iota(values.begin(), values.end(), 1);
        const Interval ratio = median_ratio(values, std::vector<double>(count, 1));
        EXPECT_EQ(ratio.low, rank);
        EXPECT_EQ(ratio.high, count + 1 - rank);
    }
    EXPECT_EQ(median_ratio(std::vector<double>(5, 9), std::vector<double>(5, 1)).high, infinity);
}

TEST(Statistics, TheIntervalHoldsTheTruthNineteenTimesInTwenty) {
    int held = 0;
    for (std::uint64_t run = 0; run < 1000; ++run) {
        const Interval ratio =
            median_ratio(made_up("a", 2, 2 * run, 0.3).seconds, made_up("b", 1, 2 * run + 1, 0.3).seconds);
        held += static_cast<int>(ratio.low < 2 && 2 < ratio.high);
    }
    EXPECT_NEAR(held, 973, 20);
}

TEST(Report, VerdictsFollowTheData) {
    Report report;
    const Timings base = made_up("base", 1, 1);
    const auto slower = [&](const Timings& other) {
        report.claim_slower(other, base);
        return report.findings.back().verdict;
    };
    const auto alike = [&](const Timings& other) {
        report.claim_alike(other, base, 1.25);
        return report.findings.back().verdict;
    };
    EXPECT_EQ(slower(made_up("a", 1.2, 2)), Verdict::holds);
    EXPECT_EQ(alike(made_up("a", 1.1, 2)), Verdict::holds);
    EXPECT_EQ(report.verdict(), Verdict::holds);
    EXPECT_EQ(slower(made_up("a", 1.02, 2)), Verdict::within_noise);
    EXPECT_EQ(slower(made_up("a", 1.2, 2, 1.5)), Verdict::within_noise);
    EXPECT_EQ(alike(made_up("a", 1.25, 2)), Verdict::within_noise);
    EXPECT_EQ(verdict_line(report), "within noise on engine");
    EXPECT_EQ(slower(made_up("a", 0.8, 2)), Verdict::does_not_hold);
    EXPECT_EQ(alike(made_up("a", 0.7, 2)), Verdict::does_not_hold);
    EXPECT_EQ(report.verdict(), Verdict::does_not_hold);
}

TEST(Benchmark, WarmsUpInterleavesAndCancels) {
    std::string calls;
    Progress progress;
    Benchmark contest;
    for (const char name : {'a', 'b', 'c'}) contest.add({.pass = [&calls, name] { calls += name; }, .runs_once = true});
    EXPECT_EQ(must(contest.run(8, &progress)).at(2).seconds.size(), 8U);
    ASSERT_EQ(calls.size(), 27U);
    std::set<std::string> orders;
    for (std::size_t start = 0; start < calls.size(); start += 3) {
        EXPECT_TRUE(std::ranges::is_permutation(calls.substr(start, 3), std::string("abc")));
        orders.insert(calls.substr(start, 3));
    }
    EXPECT_GT(orders.size(), 2U);
    progress.cancel();
    EXPECT_TRUE(fails_with(contest.run(8, &progress), "cancelled"));
}

TEST(ProfileHistory, SumsUpEachThreadAsATree) {
    std::vector<ProfiledFrame> frames;
    for (int i = 1; i <= 101; ++i) {
        const double start = 1000.0 * i;
        frames.push_back({{"Frame", 0, 0, start, 500},
                          {"Cast", 0, 1, start + 1, 1.0 * i},
                          {"Draw", 0, 1, start + 200, 9},
                          {"Cast", 0, 2, start + 201, 2},
                          // Their parent on this thread is still running.
                          {"Fit", 1, 1, start, 3},
                          {"Score", 1, 2, start + 50, 3}});
    }
    std::string tree;
    const std::vector<ScopeSummary> rows = summarize(frames);
    for (const ScopeSummary& row : rows) tree += fmt::format("{}.{} {}, ", row.thread, row.depth, row.name);
    EXPECT_EQ(tree, "0.0 Frame, 0.1 Cast, 0.1 Draw, 0.2 Cast, 1.0 Fit, 1.0 Score, ");
    EXPECT_EQ(std::tuple(rows[1].calls, rows[1].median, rows[1].percentile_99, rows[1].maximum),
              std::tuple(101U, 51, 100, 101));

    const JsonDocument trace = must(JsonDocument::parse(trace_text(std::span(frames).first(1))));
    const std::vector<JsonView> events = trace.root()["traceEvents"].items();
    ASSERT_EQ(events.size(), 8U);
    EXPECT_EQ(events[0]["args"]["name"].string(), "Main thread");
    EXPECT_EQ(events[2]["ts"].number(), 1001e6);
    EXPECT_EQ(events[2]["dur"].number(), 1e6);
}

}  // namespace
}  // namespace hitlab::test
