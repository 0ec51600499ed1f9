#include "app/tools/fit/exchange.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/convert/collider_import.hpp"
#include "core/io/documents/collider_file.hpp"

namespace hitlab {

void ColliderExchange::ask_to_import(const Context& context, const FitSubject& subject) {
    std::vector<std::string> extensions{".json"};
    extensions.insert(extensions.end(), model_extensions.begin(), model_extensions.end());
    context.files.ask({"Import a collider", extensions, {}, [&context, subject](const Path& path) {
                           context.jobs.start(
                               "Importing", [&context, subject, path](Progress& /*progress*/) -> Result<Jobs::Finish> {
                                   HITLAB_TRY(collider, load_collider(path, subject.model->source().options));
                                   return [&context, subject, collider] {
                                       subject.set_parts(context, "Import collider", collider->parts());
                                   };
                               });
                       }});
}

void ColliderExchange::ask_to_export(const Context& context, const FitSubject& subject,
                                     const ExportFormat& format) const {
    const auto write = [&context, subject, &format, settings = options_](const Path& path) {
        context.jobs.start(
            "Exporting", [&context, subject, &format, settings, path](Progress& /*progress*/) -> Result<Jobs::Finish> {
                ExportOptions options = settings;
                options.model = &subject.model->model();
                options.name = subject.model->name();
                HITLAB_TRY(notes, export_collider(*subject.collider, format, path, options));
                return [&context, notes, path] {
                    context.notices.tell(Notice::Level::info, "Wrote " + as_utf8(path.filename().string()));
                    if (!notes.empty()) context.notices.tell(Notice::Level::warning, join(notes, "\n"));
                };
            });
    };
    context.files.ask({fmt::format("Export for {}", format.title),
                       {std::string(format.extension)},
                       fmt::format("{}.collider{}", subject.model->name(), format.extension),
                       write});
}

void ColliderExchange::export_button(Context& context, const FitSubject& subject, float width) {
    if (ui::button("Export…", "Take the collider into an engine.", ui::enabled_if(subject.collider != nullptr), width))
        ImGui::OpenPopup("export");
    ImGui::SetNextWindowSize({ui::px(270), 0});
    if (!ImGui::BeginPopup("export")) return;
    for (const ExportFormat& format : export_formats()) {
        if (ui::menu_item(format.title, format.extension.data(), false, subject.collider != nullptr))
            ask_to_export(context, subject, format);
    }
    if (ui::menu_item("Collider file", ".json", false, subject.collider != nullptr))
        context.export_text("Save the collider", subject.model->name() + ".collider.json",
                            collider_text(*subject.collider));
    ImGui::Separator();
    ui::number("Unit scale", options_.scale, "×", {1e-9, 1e9}, "Multiplies every length.");
    int up = !options_.up ? 0 : static_cast<int>(*options_.up);
    ui::row_label("Up axis");
    if (ui::choice(up, {{"Usual", "Z for MuJoCo and ROS, else Y."}, {"Y"}, {"Z"}}))
        options_.up = up == 0 ? std::nullopt : std::optional(static_cast<UpAxis>(up));
    ui::toggle("With Unity's importer script", options_.with_importer,
               "Writes HitlabColliders.cs beside the file. A project needs it once.");
    ImGui::EndPopup();
}

}  // namespace hitlab
