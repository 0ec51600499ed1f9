#include "app/cli/command.hpp"

#include <cstdio>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/io/csv.hpp"

namespace hitlab::cli {
namespace {

Result<double> number_between(std::string_view text, double low, double high) {
    const std::optional<double> value = parse_number(trim(text));
    if (!value || std::isnan(*value)) return fail("\"{}\" is not a number", excerpt(text));
    if (*value < low && low == above_zero) return fail("it must be above 0, and is {}", text);
    if (*value < low || *value > high)
        return fail("it must be from {:.9g} to {:.9g}, and is {}", low == above_zero ? 0 : low, high, text);
    return *value;
}

Result<int> integer_between(std::string_view text, int low, int high) {
    HITLAB_TRY(value, number_between(text, low, high));
    if (value != std::floor(value)) return fail("it must be a whole number, and is {}", text);
    return static_cast<int>(value);
}

Result<double> length_from(double low, std::string_view text) {
    const std::string lower = lower_case(trim(text));
    // "mm" and "cm" come before "m".
    const auto* const unit =
        std::ranges::find_if(length_units, [&](const LengthUnit& known) { return lower.ends_with(known.name); });
    const bool has_unit = unit != length_units.end();
    const std::string number = lower.substr(0, lower.size() - (has_unit ? unit->name.size() : 0));
    if (!parse_number(trim(number)))
        return fail("expected a length such as 0.02, 0.5mm, 2cm, 1m or 1in, and found \"{}\"", excerpt(text));
    HITLAB_TRY(value, number_between(number, low, limits::coordinate));
    return has_unit ? value * unit->metres : value;
}

}  // namespace

Options::Option& Options::add(std::string name, std::string value_name, std::string help, Parse parse) {
    return options_.emplace_back(Option{std::move(name), std::move(value_name), std::move(help), std::move(parse)});
}

Options::Option& Options::flag(std::string name, bool& value, std::string help) {
    return add(std::move(name), "", std::move(help), [&value](const std::string&) {
        value = true;
        return Result<>();
    });
}

Options::Option& Options::path(std::string name, Path& value, std::string help) {
    return add(std::move(name), "FILE", std::move(help), [&value](const std::string& text) -> Result<> {
        if (text.empty()) return fail("the file name is empty");
        value = text;
        return {};
    });
}

Options::Option& Options::paths(std::string name, std::vector<Path>& values, std::string help) {
    Option& option = add(std::move(name), "FILE", std::move(help), [&values](const std::string& text) {
        values.emplace_back(text);
        return Result<>();
    });
    option.repeats = true;
    return option;
}

Options::Option& Options::number(std::string name, double& value, double low, double high, std::string help) {
    if (value >= low && value <= high) help += fmt::format(" (default {})", value);
    return add(std::move(name), "NUMBER", std::move(help), [&value, low, high](const std::string& text) {
        return number_between(text, low, high).map([&](double read) { value = read; });
    });
}

Options::Option& Options::length(std::string name, double& value, std::string help) {
    return add(std::move(name), "LENGTH", std::move(help), [&value](const std::string& text) {
        return length_from(above_zero, text).map([&](double read) { value = read; });
    });
}

Options::Option& Options::length_or_zero(std::string name, double& value, std::string help) {
    return add(std::move(name), "LENGTH", std::move(help), [&value](const std::string& text) {
        return length_from(0, text).map([&](double read) { value = read; });
    });
}

Options::Option& Options::integer(std::string name, int& value, int low, int high, std::string help) {
    if (value >= low && value <= high) help += fmt::format(" (default {})", value);
    return add(std::move(name), "N", std::move(help), [&value, low, high](const std::string& text) {
        return integer_between(text, low, high).map([&](int read) { value = read; });
    });
}

Options::Option& Options::vector(std::string name, Vec3& value, std::string help) {
    if (value != Vec3(0)) help += fmt::format(" (default {})", csv_vector(value));
    return add(std::move(name), "X,Y,Z", std::move(help), [&value](const std::string& text) -> Result<> {
        const auto parts = split(text, ',');
        if (parts.size() != 3) return fail("expected three numbers such as 1,2,3, and found \"{}\"", excerpt(text));
        for (int axis = 0; axis < 3; ++axis) {
            HITLAB_TRY(component, number_between(parts[axis], -limits::coordinate, limits::coordinate));
            value[axis] = component;
        }
        return {};
    });
}

Options::Option& Options::rotation(std::string name, Quat& value, std::string help) {
    return add(std::move(name), "X,Y,Z,W", std::move(help), [&value](const std::string& text) -> Result<> {
        const auto parts = split(text, ',');
        if (parts.size() != 4) return fail("expected a quaternion such as 0,0,0,1, and found \"{}\"", excerpt(text));
        glm::dvec4 read(0);
        for (int i = 0; i < 4; ++i) {
            HITLAB_TRY(component, number_between(parts[i], -limits::coordinate, limits::coordinate));
            read[i] = component;
        }
        if (!(glm::length(read) > 0)) return fail("a quaternion of zeros is no rotation; none is 0,0,0,1");
        value = normalize(Quat(read.w, read.x, read.y, read.z));
        return {};
    });
}

Options::Option& Options::size(glm::ivec2& value) {
    return add("--size", "WxH", fmt::format("Size in pixels (default {}x{})", value.x, value.y),
               [&value](const std::string& text) -> Result<> {
                   const std::string lower = lower_case(text);
                   const auto parts = split(lower, 'x');
                   if (parts.size() != 2)
                       return fail("expected a size such as 1280x720, and found \"{}\"", excerpt(text));
                   HITLAB_TRY(width, integer_between(parts[0], 1, limits::image_side));
                   HITLAB_TRY(height, integer_between(parts[1], 1, limits::image_side));
                   value = {width, height};
                   return {};
               });
}

Options::Option& Options::layers(LayerMask& value) {
    return add("--layers", "N,N", "The layers that can be hit (default all but 2)",
               [&value](const std::string& text) -> Result<> {
                   value = 0;
                   for (const std::string_view part : split(text, ',')) {
                       HITLAB_TRY(layer, integer_between(part, 0, layer_count - 1));
                       value |= 1U << layer;
                   }
                   return {};
               });
}

Options::Option& Options::shapes(std::vector<ShapeType>& value, const std::string& help) {
    return add("--shapes", "NAME,NAME", help, [&value](const std::string& text) -> Result<> {
        value.clear();
        for (const std::string_view word : split(text, ',')) {
            const auto* const name = std::ranges::find(shape_type_names, lower_case(trim(word)));
            if (name == shape_type_names.end() || *name == "mesh")
                return fail("\"{}\" is none of box, hull, capsule, sphere, cylinder", excerpt(word));
            value.push_back(static_cast<ShapeType>(name - shape_type_names.begin()));
        }
        return {};
    });
}

void Options::import(ImportOptions& value) {
    add("--unit", "UNIT", "The model's unit: mm, cm, m, in, or its length in metres",
        [&value](const std::string& text) -> Result<> {
            const auto* const unit = std::ranges::find(length_units, lower_case(text), &LengthUnit::name);
            const Result<double> metres =
                unit != length_units.end() ? unit->metres : number_between(text, above_zero, limits::coordinate);
            if (!metres) return fail("expected mm, cm, m, in, or a number above 0, and found \"{}\"", excerpt(text));
            value.scale = *metres;
            return {};
        });
    static constexpr std::array<std::string_view, 3> axes{"x", "y", "z"};
    choice("--up", value.up, axes, "The model's up axis");
}

Options::Option& Options::choice_index(std::string name, std::span<const std::string_view> names, std::string help,
                                       const std::function<void(std::size_t)>& store) {
    const std::vector<std::string> known(names.begin(), names.end());
    help += ": " + join(known, ", ");
    return add(std::move(name), "NAME", std::move(help), [known, store](const std::string& text) -> Result<> {
        const auto found = std::ranges::find(known, lower_case(text));
        if (found == known.end()) return fail("\"{}\" is none of {}", excerpt(text), join(known, ", "));
        store(found - known.begin());
        return {};
    });
}

void print(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
}

void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) fmt::print(stderr, "hitlab: warning: {}\n", warning);
}

Result<Scene> load_scene(const Path& target, const LoadOptions& options) {
    HITLAB_TRY(loaded, load_target(target, options));
    warn(loaded.warnings);
    return std::move(loaded.scene);
}

}  // namespace hitlab::cli
