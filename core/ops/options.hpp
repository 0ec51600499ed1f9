#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/io/files.hpp"
#include "core/query/query.hpp"
#include "core/scene/asset.hpp"

namespace hitlab::ops {

/// As a lower bound, this refuses 0 itself.
inline constexpr double above_zero = std::numeric_limits<double>::min();

/// The names that options and stored fits use, in the order of UpAxis.
inline constexpr std::array<std::string_view, 3> up_axis_names{"x", "y", "z"};

/// The table of a request's fields: the name, range and default of each, and when it has no effect. Each option is
/// bound to a variable, which must outlive the table. The command line and Python set options from text; the window
/// writes the variables, and check_values() holds them to the same ranges.
class Options {
public:
    using Parse = std::function<Result<>(const std::string&)>;

    struct Option {
        /// "--radius", "-o,--output", or a positional argument's name.
        std::string name;
        std::string value_name;  ///< Empty for a flag.
        std::string help;
        Parse parse;
        /// Checks the range of the variable. Empty if every value is valid.
        std::function<Result<>()> check;
        bool is_required = false;
        bool repeats = false;
        bool is_given = false;

        void required() { is_required = true; }
    };

    Options() = default;
    Options(const Options&) = delete;
    Options& operator=(const Options&) = delete;

    // Each of these returns the new option, which stays valid until the next one is added.

    Option& add(std::string name, std::string value_name, std::string help, Parse parse);
    Option& flag(std::string name, bool& value, std::string help);
    Option& text(std::string name, std::string value_name, std::string& value, std::string help);
    Option& path(std::string name, Path& value, std::string help);
    Option& paths(std::string name, std::vector<Path>& values, std::string help);
    Option& number(std::string name, double& value, double low, double high, std::string help);
    /// A length above 0, in metres or with a unit, as in 0.5mm. The variable is 0 while the option is left out.
    Option& length(std::string name, double& value, std::string help);
    Option& length_or_zero(std::string name, double& value, std::string help);
    Option& integer(std::string name, int& value, int low, int high, std::string help);
    Option& vector(std::string name, Vec3& value, std::string help);
    /// Two opposite corners, as six numbers.
    Option& corners(std::string name, std::array<Vec3, 2>& value, std::string help);
    Option& rotation(std::string name, Quat& value, std::string help);
    Option& size(glm::ivec2& value);
    Option& layers(LayerMask& value, std::string name = "--layers");
    /// Adds --shapes, a list of solid shapes, or of any.
    Option& shapes(std::vector<ShapeType>& value, const std::string& help, bool takes_meshes = false);
    /// A list of names with commas between them.
    Option& names(std::string name, std::vector<std::string>& values, std::string help);
    /// Adds --threads. The variable is 0 for all cores.
    void threads(int& value);
    /// Adds --unit and --up.
    void import(ImportOptions& value);
    /// Adds --clips.
    void clips(ImportOptions& value);

    /// One of `names`, whose index goes to `store`.
    Option& one_of(std::string name, std::span<const std::string_view> names, std::string help,
                   const std::function<Result<>(std::size_t)>& store);
    /// An enum whose values are the indices of `names`.
    template <class Enum>
    Option& choice(const std::string& name, Enum& value, std::span<const std::string_view> names,
                   const std::string& help) {
        return one_of(name, names, help, [&value](std::size_t index) {
            value = static_cast<Enum>(index);
            return Result<>();
        });
    }
    /// Makes any of the above an option without a default. `declare` adds it for the variable that it is given.
    template <class T, class Declare>
    Option& optional(std::optional<T>& value, const Declare& declare) {
        const auto scratch = std::make_shared<T>(value.value_or(T()));
        Option& option = declare(*scratch);
        option.help = option.help.substr(0, option.help.rfind(" (default "));
        option.parse = [&value, scratch, parse = option.parse](const std::string& written) {
            return parse(written).map([&] { value = *scratch; });
        };
        if (!value) option.check = nullptr;
        return option;
    }
    Option& number(const std::string& name, std::optional<double>& value, double low, double high,
                   const std::string& help);
    Option& integer(const std::string& name, std::optional<int>& value, int low, int high, const std::string& help);

    /// Declares options that have no effect whenever `applies` is true. `when` is such as "without --time".
    void ignored(std::vector<std::string> names, std::string when, std::function<bool()> applies);
    /// Has finish() call `settle`, which fills in the defaults that depend on other options.
    void on_finish(std::function<void()> settle) { settlers_.push_back(std::move(settle)); }

    /// Sets the option of that name from text. The error does not repeat the name.
    Result<> set(std::string_view name, const std::string& written);
    [[nodiscard]] bool is_given(std::string_view name) const { return options_[index_of(name)].is_given; }
    /// Call it once every option is set. Returns a warning for each given option that has no effect.
    std::vector<std::string> finish();
    /// Checks the range of every variable. The error names the option.
    [[nodiscard]] Result<> check_values() const;

    [[nodiscard]] const std::vector<Option>& all() const { return options_; }

private:
    struct Ignored {
        std::vector<std::string> names;
        std::string when;
        std::function<bool()> applies;
    };

    /// `name` must be an option's whole name, or one of its spellings.
    [[nodiscard]] std::size_t index_of(std::string_view name) const;

    std::vector<Option> options_;
    std::vector<Ignored> ignored_;
    std::vector<std::function<void()>> settlers_;
};

/// Checks a request's fields against the ranges that its declare() gives them.
template <class Request>
Result<> check_ranges(Request request) {
    Options options;
    request.declare(options);
    return options.check_values();
}

}  // namespace hitlab::ops
