#include "core/io/documents/hud_file.hpp"
