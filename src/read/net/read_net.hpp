#pragma once

#include <span>

#include "model/model.hpp"

namespace specimen {

/// Whether the file's name says that it holds a net.
bool isNetFile(const SourceFile& file);

/// The class model that a net is translated to, with `Model::net` set. Throws InputError.
Model readNet(const SourceFile& file, std::span<const SourceFile* const> constraints);

}  // namespace specimen
