// Pairs the files of several folders by the name of the image that they belong to.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <felzen/parameters.hpp>

namespace felzen::eval {

/// Where there is one file for each image. An image's name is its path within the folder, less its
/// extensions: "a.mat", "a.jpg" and "a.jpg.png" all belong to "a". Throws `FileError`.
using FileByName = std::map<std::string, std::filesystem::path>;

FileByName list_truth(const std::filesystem::path& folder);
FileByName list_images(const std::filesystem::path& folder);
/// "a.csv", or as `batch` names it, "a.jpg.boxes.csv".
FileByName list_boxes(const std::filesystem::path& folder);

/// An image's results by the values in their names: "a.jpg.k500.png" has one, and "a.png" none.
using FileByScale = std::map<NamedValues, std::filesystem::path>;

std::map<std::string, FileByScale> list_results(const std::filesystem::path& folder,
                                                const FileByName& truth);

}  // namespace felzen::eval
