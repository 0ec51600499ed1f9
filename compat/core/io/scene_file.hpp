#include "core/io/documents/scene_file.hpp"
