#include "core/hud/hud_painter.hpp"
