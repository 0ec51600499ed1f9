#pragma once

#include "app/document/fitter.hpp"

namespace hitlab {

/// The options of a fit that most users never need.
class FinerOptions {
public:
    /// Those that apply to what the fitter is set to.
    void draw(Fitter& fitter, const AssetPtr& model);

private:
    void draw_for_shots(Fitter& fitter, const AssetPtr& model);

    std::weak_ptr<const Asset> mirror_known_for_;
    bool is_symmetric_ = false;
};

}  // namespace hitlab
