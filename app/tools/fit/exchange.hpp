#pragma once

#include "app/tools/fit/subject.hpp"
#include "core/convert/export.hpp"

namespace hitlab {

/// Draws the controls for every export option. Returns whether the user changed one.
bool edit_export_options(ExportOptions& options);

/// Asks for a file and exports the objects to it. An empty list means the whole scene.
void ask_to_export_objects(const Context& context, const std::vector<ObjectId>& objects, const ExportFormat& format);

/// Draws the Export button with its menu of formats and options, and imports colliders.
class ColliderExchange {
public:
    void export_button(Context& context, const FitSubject& subject, float width);
    /// Sets the skin and the clips that a ragdoll is made for.
    void select_skin(const SkinSelection& selection) { options_.selection = selection; }
    static void ask_to_import(const Context& context, const FitSubject& subject);

private:
    /// `format` is null for a collider file.
    void ask_to_export(const Context& context, const FitSubject& subject, const ExportFormat* format) const;

    ExportOptions options_{.with_importer = true};
};

}  // namespace hitlab
