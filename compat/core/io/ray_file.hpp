#include "core/io/documents/ray_file.hpp"
