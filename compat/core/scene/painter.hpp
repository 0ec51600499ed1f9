#include "core/paint/painter.hpp"
