#include "core/io/models/godot/runner.hpp"

#include <cstdlib>
#include <thread>

#include "core/base/platform.hpp"
#include "core/base/timing.hpp"
#include "core/io/engines/common.hpp"
#include "core/io/models/godot/project.hpp"
#include "core/io/process.hpp"
#include "core/io/system.hpp"

namespace hitlab::godot {
namespace {

/// Godot prints a line for each file that it loads or imports. After this many seconds without one, it is taken to
/// hang.
constexpr double default_patience = 60;
/// It prints its version at once.
constexpr double version_patience = 15;
constexpr int oldest_minor_version = 4;
constexpr std::chrono::days cache_lifetime{30};

/// Physics would only take time, since the shapes are read from their resources.
constexpr std::string_view reading_settings = R"(config_version=5
[application]
config/name="hitlab"
run/flush_stdout_on_print=true
[debug]
file_logging/enable_file_logging.pc=false
[physics]
3d/physics_engine="Dummy"
)";
/// Blender could run a file's scripts. The textures that an import extracts are read from their own files.
constexpr std::string_view importing_settings = R"([editor_plugins]
enabled=PackedStringArray("res://addons/reader/plugin.cfg")
[filesystem]
import/blender/enabled=false
[importer_defaults]
texture={"process/size_limit": 4}
)";

Path godot_cache_folder() {
    for (const auto& [variable, below] :
         {std::pair{"XDG_CACHE_HOME", "hitlab"}, {"LOCALAPPDATA", "hitlab"}, {"HOME", ".cache/hitlab"}}) {
        if (const char* value = std::getenv(variable); value && *value) return Path(value) / below / "godot";
    }
    std::error_code ignored;
    return std::filesystem::temp_directory_path(ignored) / "hitlab-godot";
}

std::string stamp_of(const Path& file) {
    std::error_code ignored;
    return fmt::format("{} {} {}\n", modified_time(file).time_since_epoch().count(), file_size(file, ignored),
                       file.string());
}

/// Returns the errors in Godot's log, without the lines that say where in its source they arose.
std::string errors_in(std::string_view log) {
    constexpr std::size_t max_quoted = 2, max_length = 300;
    std::vector<std::string> errors;
    while (!log.empty() && errors.size() < max_quoted) {
        const std::string_view line = take_line(log);
        if (const std::size_t at = line.find("ERROR: "); at != std::string_view::npos)
            errors.push_back(as_utf8(line.substr(at + std::strlen("ERROR: "), max_length)));
    }
    return errors.empty() ? "" : ". It says: " + join(errors, " ");
}

class Runner {
public:
    Runner(Path program, Path project, const Path& scene, Progress* progress)
        : program_(std::move(program)),
          project_(std::move(project)),
          scene_("res://" + path_text(scene.lexically_relative(project_).generic_string())),
          folder_(full_path(godot_cache_folder() / writers::content_hash(project_.string() + stamp_of(program_)))),
          reading_(folder_ / "read"),
          importing_(folder_ / "import"),
          kept_(folder_ / "answers" / writers::content_hash(scene_)),
          progress_(progress) {}

    Result<Answer> answer() {
        const Result<File> lock = take_folder();
        HITLAB_CHECK(lock);
        if (Result<Answer> kept = read_answer(); kept && read_bytes(kept_ / "stamps") == stamps_of(*kept)) return kept;

        remove_old_caches();
        std::error_code ignored;
        remove(kept_ / "stamps", ignored);
        HITLAB_CHECK(check_version());
        // A file that was saved while Godot ran may have been read before that.
        constexpr int max_attempts = 3;
        for (int attempt = 1;; ++attempt) {
            HITLAB_TRY(fresh, load_and_import());
            const auto is_newer = [&, end = modified_time(kept_ / "scene.json")](const Path& file) {
                return modified_time(file) > started_ && modified_time(file) <= end;
            };
            const bool is_settled = std::ranges::none_of(fresh.files, is_newer);
            if (is_settled) HITLAB_CHECK(write_file(kept_ / "stamps", stamps_of(fresh)));
            if (is_settled || attempt == max_attempts) return std::move(fresh);
        }
    }

private:
    /// Returns the lock on the cache folder, once any other hitlab is done with it.
    [[nodiscard]] Result<File> take_folder() const {
        std::error_code error;
        create_directories(kept_, error);
        // Godot runs the scripts in it, so nobody else may write there.
        if (!error) permissions(folder_.parent_path(), std::filesystem::perms::owner_all, error);
        if (!error && !open_file(folder_ / "used", Access::write)) error.assign(errno, std::generic_category());
        if (error) return fail("cannot write into the cache folder {}: {}", folder_.string(), error.message());
        while (keep_going(progress_, 0)) {
            if (File lock = lock_file(folder_ / "lock")) return lock;
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
        return fail("cancelled");
    }

    [[nodiscard]] std::vector<OutputFile> own_project(const Path& folder, std::string settings) const {
        std::vector<OutputFile> files = addon_files(folder);
        for (const char* name :
             {"read_scene.gd", "description.gd", "imports.gd", "mirror.gd", "import_plugin.gd", "plugin.cfg"})
            files.push_back(
                {folder / "addons/reader" / name, std::string(godot_asset(fmt::format("reader/{}", name)))});
        files.push_back({folder / "project.godot", std::move(settings)});
        files.push_back({folder / "original.txt", with_slashes(project_)});
        return files;
    }

    [[nodiscard]] std::string stamps_of(const Answer& answer) const {
        std::string scripts, stamps = stamp_of(program_) + scene_ + "\n";
        for (const OutputFile& file : own_project({}, "")) scripts += file.bytes;
        for (const Path& file : answer.files) stamps += stamp_of(file);
        return stamps + writers::content_hash(scripts);
    }

    [[nodiscard]] Result<Answer> read_answer() const {
        HITLAB_TRY(document, read_text(kept_ / "scene.json").and_then(JsonDocument::parse));
        Answer answer{document, read_bytes(kept_ / "scene.bin").value_or("")};
        for (const JsonView& file : document.root()["files"].items()) answer.files.emplace_back(file.string(""));
        return answer;
    }

    void remove_old_caches() const {
        std::error_code ignored;
        const FileTime oldest = modified_time(folder_ / "used") - cache_lifetime;
        for (const auto& entry : std::filesystem::directory_iterator(folder_.parent_path(), ignored)) {
            const FileTime used = modified_time(entry.path() / "used");
            if (entry.path() != folder_ && used != FileTime::min() && used < oldest) remove_all(entry.path(), ignored);
        }
    }

    /// Returns the log. Godot is stopped once the file `awaited` exists, since it takes long to free a large scene.
    [[nodiscard]] Result<std::string> run(const std::vector<std::string>& arguments, double patience,
                                          const Path& awaited = {}) const {
        if (const char* asked = std::getenv("HITLAB_GODOT_TIMEOUT")) patience = parse_number(asked).value_or(patience);
        const Path log = folder_ / "godot.log";
        Stopwatch silence;
        std::uintmax_t heard = 0;
        std::error_code ignored;
        const auto keeps_waiting = [&] {
            if (exists(awaited, ignored)) return false;
            if (const std::uintmax_t size = file_size(log, ignored); std::exchange(heard, size) != size) silence = {};
            constexpr std::uintmax_t endless = 64 << 20;
            return silence.seconds() < patience && heard < endless && !(progress_ && progress_->cancelled());
        };
        HITLAB_TRY(code, run_program(program_, arguments, log, keeps_waiting));
        if (progress_ && progress_->cancelled()) return fail("cancelled");
        if (code || exists(awaited, ignored)) return read_bytes(log);
        return fail(
            "Godot ({}) hangs, and was stopped after {:g} s without progress{}. To wait longer, set "
            "HITLAB_GODOT_TIMEOUT",
            program_.string(), patience, errors_in(read_bytes(log).value_or("")));
    }

    /// The cache folder is named after the program and its time, so this is asked once.
    [[nodiscard]] Result<> check_version() const {
        if (std::error_code ignored; exists(folder_ / "version", ignored)) return {};
        HITLAB_TRY(log, run({"--version"}, version_patience));
        for (std::string_view rest = log; !rest.empty();) {
            const std::string_view line = trim(take_line(rest));
            const std::vector<std::string_view> numbers = split(line, '.');
            if (numbers.size() < 3 || !parse_number(numbers[0]) || !parse_number(numbers[1])) continue;
            if (numbers[0] == "4" && parse_number(numbers[1]) >= oldest_minor_version)
                return write_file(folder_ / "version", std::string(line));
            return fail("{} is Godot {}, but it takes Godot 4.{} or later", program_.string(), excerpt(line),
                        oldest_minor_version);
        }
        return fail("{} does not answer --version as Godot does{}", program_.string(),
                    trim(log).empty() ? "" : fmt::format(", but with \"{}\"", excerpt(trim(log))));
    }

    Result<Answer> load_and_import() {
        HITLAB_TRY(first, load(false));
        if (!first.document.root()["pending"]) return std::move(first);
        const FileTime started = started_;
        keep_going(progress_, 0.2);
        HITLAB_CHECK(write_changed(own_project(importing_, fmt::format("{}{}", reading_settings, importing_settings))));
        HITLAB_CHECK(run({"--headless", "--path", importing_.string(), "--import"}, default_patience));
        keep_going(progress_, 0.8);
        Result<Answer> second = load(true);
        started_ = started;
        return second;
    }

    Result<Answer> load(bool has_imported) {
        std::vector<OutputFile> files = own_project(reading_, std::string(reading_settings));
        std::error_code ignored;
        remove_all(reading_, ignored);
        // These are thrown away after the run, so they need not wait for the disk as write_files() does.
        files.push_back({reading_ / "request.json", Json::object({{"project", with_slashes(project_)},
                                                                  {"scene", scene_},
                                                                  {"imports", with_slashes(importing_)},
                                                                  {"has_imported", has_imported}})
                                                        .text()});
        for (const auto& [path, bytes] : files) {
            create_directories(path.parent_path(), ignored);
            const File file = open_file(path, Access::write);
            if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size())
                return fail("cannot write {}", path.string());
        }
        started_ = modified_time(reading_ / "request.json");
        // After an error in the script, Godot would run on for ever.
        HITLAB_TRY(log, run({"--headless", "--path", reading_.string(), "--script", "addons/reader/read_scene.gd",
                             "--quit-after", "10"},
                            default_patience, reading_ / "scene.json"));
        for (const char* name : {"scene.json", "scene.bin"}) {
            remove(kept_ / name, ignored);
            rename(reading_ / name, kept_ / name, ignored);
        }
        remove_all(reading_, ignored);
        Result<Answer> answer = read_answer();
        if (!answer) return fail("Godot ({}) ended without an answer{}", program_.string(), errors_in(log));
        if (const JsonView error = answer->document.root()["error"])
            return error.string().empty() ? fail("Godot cannot load it{}", errors_in(log)) : fail("{}", error.string());
        return answer;
    }

    Path program_, project_;
    std::string scene_;
    Path folder_, reading_, importing_, kept_;
    Progress* progress_;
    FileTime started_;
};

}  // namespace

Result<Answer> ask_godot(const Path& scene, Progress* progress) {
    const Path file = full_path(scene), project = project_above(file.parent_path());
    if (project.empty())
        return fail("it is outside any Godot project: there is no project.godot in its folder or above it");
    HITLAB_CHECK(check_project(project));
    HITLAB_TRY(program, find_program());
    return Runner(program, project, file, progress).answer();
}

}  // namespace hitlab::godot
