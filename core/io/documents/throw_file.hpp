#pragma once

#include "core/io/json.hpp"
#include "core/trajectory/ribbon.hpp"
#include "core/trajectory/setup.hpp"

namespace hitlab {

/// Errors are left in the document.
ThrowSetup read_throw(const JsonView& source);
Json throw_json(const ThrowSetup& setup);

/// Its numbers and its integrator as C#, in Unity's axes, where X is mirrored.
std::string throw_csharp(const ThrowSetup& setup);

std::string ribbon_obj(const Ribbon& ribbon);
/// time,x,y,z
std::string flight_csv(const Flight& flight);

/// A list of layer numbers; default_layers if it is absent.
LayerMask read_layers(const JsonView& list);
Json layers_json(LayerMask mask);

}  // namespace hitlab
