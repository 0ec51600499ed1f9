#include "core/io/models/assimp_file.hpp"
