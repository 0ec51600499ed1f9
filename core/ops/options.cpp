#include "core/ops/options.hpp"

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/csv.hpp"

namespace hitlab::ops {
namespace {

Result<> check_between(double value, double low, double high) {
    if (value >= low && value <= high) return {};
    if (value < low && low == above_zero) return fail("it must be above 0, and is {}", value);
    return fail("it must be from {:.9g} to {:.9g}, and is {}", low == above_zero ? 0 : low, high, value);
}

Result<double> number_between(std::string_view text, double low, double high) {
    const std::optional<double> value = parse_number(trim(text));
    if (!value || std::isnan(*value)) return fail("\"{}\" is not a number", excerpt(text));
    return check_between(*value, low, high).map([&] { return *value; });
}

/// Makes an option check that its variable stays within a range.
template <class T>
Options::Option& with_range(Options::Option& option, const T& value, double low, double high) {
    option.check = [&value, low, high] { return check_between(value, low, high); };
    return option;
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

Options::Option& Options::text(std::string name, std::string value_name, std::string& value, std::string help) {
    return add(std::move(name), std::move(value_name), std::move(help), [&value](const std::string& written) {
        value = written;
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
    const auto parse = [&value, low, high](const std::string& written) {
        return number_between(written, low, high).map([&](double read) { value = read; });
    };
    return with_range(add(std::move(name), "NUMBER", std::move(help), parse), value, low, high);
}

Options::Option& Options::number(const std::string& name, std::optional<double>& value, double low, double high,
                                 const std::string& help) {
    return optional(value, [&](double& read) -> auto& { return number(name, read, low, high, help); });
}

Options::Option& Options::length(std::string name, double& value, std::string help) {
    Option& option = length_or_zero(std::move(name), value, std::move(help));
    option.parse = [&value](const std::string& written) {
        return length_from(above_zero, written).map([&](double read) { value = read; });
    };
    return option;
}

Options::Option& Options::length_or_zero(std::string name, double& value, std::string help) {
    const auto parse = [&value](const std::string& written) {
        return length_from(0, written).map([&](double read) { value = read; });
    };
    return with_range(add(std::move(name), "LENGTH", std::move(help), parse), value, 0, limits::coordinate);
}

Options::Option& Options::integer(std::string name, int& value, int low, int high, std::string help) {
    if (value >= low && value <= high) help += fmt::format(" (default {})", value);
    const auto parse = [&value, low, high](const std::string& written) {
        return integer_between(written, low, high).map([&](int read) { value = read; });
    };
    return with_range(add(std::move(name), "N", std::move(help), parse), value, low, high);
}

Options::Option& Options::integer(const std::string& name, std::optional<int>& value, int low, int high,
                                  const std::string& help) {
    return optional(value, [&](int& read) -> auto& { return integer(name, read, low, high, help); });
}

void Options::threads(int& value) {
    constexpr int max_threads = 4096;
    with_range(integer("--threads", value, 1, max_threads, "The result is the same with any number (default all)"),
               value, 0, max_threads);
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

Options::Option& Options::corners(std::string name, std::array<Vec3, 2>& value, std::string help) {
    return add(std::move(name), "MIN,MAX", std::move(help), [&value](const std::string& text) -> Result<> {
        const auto parts = split(text, ',');
        if (parts.size() != 6)
            return fail("expected six numbers such as -5,0,-5,5,3,5, and found \"{}\"", excerpt(text));
        for (int i = 0; i < 6; ++i) {
            HITLAB_TRY(component, number_between(parts[i], -limits::coordinate, limits::coordinate));
            value[i / 3][i % 3] = component;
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

Options::Option& Options::layers(LayerMask& value, std::string name) {
    return add(std::move(name), "N,N", "The layers that can be hit (default all but 2)",
               [&value](const std::string& text) -> Result<> {
                   value = 0;
                   for (const std::string_view part : split(text, ',')) {
                       HITLAB_TRY(layer, integer_between(part, 0, layer_count - 1));
                       value |= 1U << layer;
                   }
                   return {};
               });
}

Options::Option& Options::shapes(std::vector<ShapeType>& value, const std::string& help, bool takes_meshes) {
    return add("--shapes", "NAME,NAME", help, [&value, takes_meshes](const std::string& text) -> Result<> {
        value.clear();
        for (const std::string_view word : split(text, ',')) {
            const auto* const name = std::ranges::find(shape_type_names, lower_case(trim(word)));
            if (name == shape_type_names.end() || (*name == "mesh" && !takes_meshes))
                return fail("\"{}\" is none of box, hull, capsule, sphere, cylinder{}", excerpt(word),
                            takes_meshes ? ", mesh" : "");
            value.push_back(static_cast<ShapeType>(name - shape_type_names.begin()));
        }
        return {};
    });
}

Options::Option& Options::names(std::string name, std::vector<std::string>& values, std::string help) {
    return add(std::move(name), "NAME,NAME", std::move(help), [&values](const std::string& text) {
        values = listed_names(text);
        return Result<>();
    });
}

void Options::clips(ImportOptions& value) {
    add("--clips", "FILE", "Also play the clips of this file or folder, bound by the bones' names; may be repeated",
        [&value](const std::string& text) -> Result<> {
            if (text.empty()) return fail("the name of the file is empty");
            value.clips.emplace_back(text);
            return {};
        })
        .repeats = true;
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
    choice("--up", value.up, up_axis_names, "The model's up axis");
}

Options::Option& Options::one_of(std::string name, std::span<const std::string_view> names, std::string help,
                                 const std::function<Result<>(std::size_t)>& store) {
    const std::vector<std::string> known(names.begin(), names.end());
    help += ": " + join(known, ", ");
    return add(std::move(name), "NAME", std::move(help), [known, store](const std::string& text) -> Result<> {
        const auto found = std::ranges::find(known, lower_case(text));
        if (found == known.end()) return fail("\"{}\" is none of {}", excerpt(text), join(known, ", "));
        return store(found - known.begin());
    });
}

void Options::ignored(std::vector<std::string> names, std::string when, std::function<bool()> applies) {
    ignored_.push_back({std::move(names), std::move(when), std::move(applies)});
}

std::size_t Options::index_of(std::string_view name) const {
    const auto found = std::ranges::find_if(options_, [&](const Option& option) {
        return option.name == name || std::ranges::count(split(option.name, ','), name) > 0;
    });
    assert(found != options_.end());
    return found - options_.begin();
}

Result<> Options::set(std::string_view name, const std::string& written) {
    Option& option = options_.at(index_of(name));
    option.is_given = true;
    return option.parse(written);
}

std::vector<std::string> Options::finish() {
    for (const std::function<void()>& settle : settlers_) settle();
    std::vector<std::string> warnings;
    for (const auto& [names, when, applies] : ignored_) {
        for (const std::string& name : names) {
            if (is_given(name) && applies()) warnings.push_back(fmt::format("{} has no effect {}", name, when));
        }
    }
    return warnings;
}

Result<> Options::check_values() const {
    for (const Option& option : options_) {
        if (const Result<> valid = option.check ? option.check() : Result<>(); !valid)
            return fail_in(option.name, valid.error());
    }
    return {};
}

}  // namespace hitlab::ops
