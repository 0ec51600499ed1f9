#include "core/io/models/model_file.hpp"
