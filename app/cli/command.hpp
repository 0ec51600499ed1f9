#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/io/documents/scene_file.hpp"
#include "core/io/json.hpp"

namespace hitlab::cli {

/// As a lower bound, it refuses 0 itself.
inline constexpr double above_zero = std::numeric_limits<double>::min();

/// The arguments of a command, as it declares them. A value that cannot be read is bad usage.
/// CLI11 does the parsing; it is slow to compile, so only parser.cpp sees it.
class Options {
public:
    using Parse = std::function<Result<>(const std::string&)>;

    struct Option {
        /// "--radius", "-o,--output", or a positional argument's name.
        std::string name;
        std::string value_name;  ///< Empty for a flag.
        std::string help;
        Parse parse;
        bool is_required = false;
        bool repeats = false;

        void required() { is_required = true; }
    };

    Option& add(std::string name, std::string value_name, std::string help, Parse parse);
    Option& flag(std::string name, bool& value, std::string help);
    Option& path(std::string name, Path& value, std::string help);
    Option& paths(std::string name, std::vector<Path>& values, std::string help);
    Option& number(std::string name, double& value, double low, double high, std::string help);
    /// In metres, or with a unit after it, as in 0.5mm. It must be above 0.
    Option& length(std::string name, double& value, std::string help);
    Option& length_or_zero(std::string name, double& value, std::string help);
    Option& integer(std::string name, int& value, int low, int high, std::string help);
    Option& vector(std::string name, Vec3& value, std::string help);
    Option& rotation(std::string name, Quat& value, std::string help);
    Option& size(glm::ivec2& value);
    Option& layers(LayerMask& value);
    /// --shapes: a list of the solid ones.
    Option& shapes(std::vector<ShapeType>& value, const std::string& help);
    /// --unit and --up.
    void import(ImportOptions& value);

    /// An enum whose values are the indices of `names`.
    template <class Enum>
    Option& choice(const std::string& name, Enum& value, std::span<const std::string_view> names,
                   const std::string& help) {
        return choice_index(name, names, help, [&value](std::size_t index) { value = static_cast<Enum>(index); });
    }
    /// For any of the above, an option that may be left out.
    template <class T, class Declare>
    Option& optional(std::optional<T>& value, const Declare& declare) {
        const auto scratch = std::make_shared<T>();
        Option& option = declare(*scratch);
        option.help = option.help.substr(0, option.help.rfind(" (default "));
        option.parse = [&value, scratch, parse = option.parse](const std::string& text) {
            return parse(text).map([&] { value = *scratch; });
        };
        return option;
    }

    /// Options that have no effect in some case. One that is given all the same gets a warning.
    struct Ignored {
        std::vector<std::string> names;
        std::string when;  ///< Such as "without --time".
        /// It is asked once all options are read.
        std::function<bool()> applies;
    };
    void ignored(std::vector<std::string> names, std::string when, std::function<bool()> applies) {
        ignored_.push_back({std::move(names), std::move(when), std::move(applies)});
    }

    [[nodiscard]] const std::vector<Option>& all() const { return options_; }
    [[nodiscard]] const std::vector<Ignored>& all_ignored() const { return ignored_; }

private:
    Option& choice_index(std::string name, std::span<const std::string_view> names, std::string help,
                         const std::function<void(std::size_t)>& store);

    std::vector<Option> options_;
    std::vector<Ignored> ignored_;
};

class Command {
public:
    Command() = default;
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;
    virtual ~Command() = default;

    [[nodiscard]] virtual const char* name() const = 0;
    [[nodiscard]] virtual const char* summary() const = 0;
    virtual void declare(Options& options) = 0;
    /// Options that do not go together. An error here is bad usage.
    [[nodiscard]] virtual Result<> check() const { return {}; }
    /// Results go to standard output. An error here is bad input.
    virtual Result<> run() = 0;
};

using CommandPtr = std::unique_ptr<Command>;

/// The first opens the window, and is the one that runs when no other is named.
std::vector<CommandPtr> all_commands();

/// Returns the exit code.
int run(int argc, char** argv);

void print(std::string_view text);
inline void print_json(const Json::Members& members) {
    print(Json::object(members).text() + "\n");
}
/// To standard error.
void warn(const std::vector<std::string>& warnings);

/// Loads a target, and prints its warnings.
Result<Scene> load_scene(const Path& target, const LoadOptions& options);

}  // namespace hitlab::cli
