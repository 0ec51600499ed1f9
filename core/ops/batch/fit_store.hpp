#pragma once

#include "core/ops/fit.hpp"

namespace hitlab::ops {

/// A model's collider, with what it was made from and what the user has said of it.
struct StoredFit {
    FitSettings settings;
    /// The fingerprint of the triangles that it was made for; empty if it is yet to be made.
    std::string geometry;
    /// Its collider is null until set_collider(). That of the kind `mesh` is not stored, as it is the model.
    FitResult result;
    /// The collider as it is stored.
    std::string collider_text;

    /// The settings are this model's own, and not its folder's.
    bool has_own_settings = false;
    bool is_by_hand = false;
    bool is_accepted = false;
    /// When the user last changed one of those, in seconds since 1970; 0 for never.
    double chosen_at = 0;

    /// Whether it holds whatever settings a folder is fitted with.
    [[nodiscard]] bool is_chosen() const { return has_own_settings || is_by_hand || is_accepted; }
    void mark_chosen_now();
    /// Takes it as it will read back, to the last digit, so that every later run writes the same files as the first.
    Result<> set_collider(const Collider& collider);
};

/// The fits of a folder of models: one small file for each, below the hidden store of some folder.
class FitStore {
public:
    /// It reads the stores of all `folders`, and writes to that of the first.
    explicit FitStore(const std::vector<Path>& folders);

    [[nodiscard]] const std::vector<Path>& folders() const { return folders_; }

    /// The user's latest choice for a model; or else a fit, preferably one made with `defaults`. A file that cannot be
    /// read is kept as .bak once it is replaced, and gets a warning.
    [[nodiscard]] std::optional<StoredFit> read(const Path& model, const FitSettings& defaults,
                                                std::vector<std::string>& warnings) const;
    [[nodiscard]] Result<> write(const Path& model, const StoredFit& fit) const;

    /// What the folder was last fitted with. A file that cannot be read gets a warning.
    [[nodiscard]] std::optional<FitSettings> read_settings(std::vector<std::string>& warnings) const;
    [[nodiscard]] Result<> write_settings(const FitSettings& settings) const;

private:
    std::vector<Path> folders_;
};

}  // namespace hitlab::ops
