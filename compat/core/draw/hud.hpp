#include "core/hud/hud.hpp"
