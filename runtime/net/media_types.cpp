#include "runtime/net/media_types.hpp"

#include <map>

#include "runtime/core/text.hpp"

namespace hag::net {

std::string media_type(const std::filesystem::path& file) {
  // clang-format off
  static const std::map<std::string, std::string> types = {
    {".html", "text/html"}, {".htm", "text/html"}, {".css", "text/css"}, {".js", "text/javascript"},
    {".mjs", "text/javascript"}, {".txt", "text/plain"}, {".md", "text/plain"}, {".csv", "text/csv"},
    {".json", "application/json"}, {".map", "application/json"}, {".webmanifest", "application/manifest+json"},
    {".xml", "application/xml"}, {".xhtml", "application/xhtml+xml"}, {".wasm", "application/wasm"},
    {".pdf", "application/pdf"}, {".svg", "image/svg+xml"}, {".png", "image/png"}, {".jpg", "image/jpeg"},
    {".jpeg", "image/jpeg"}, {".gif", "image/gif"}, {".webp", "image/webp"}, {".avif", "image/avif"},
    {".ico", "image/x-icon"}, {".woff", "font/woff"}, {".woff2", "font/woff2"}, {".ttf", "font/ttf"},
    {".mp3", "audio/mpeg"}, {".mp4", "video/mp4"}, {".webm", "video/webm"}, {".zip", "application/zip"},
    {".doc", "application/msword"}, {".xls", "application/vnd.ms-excel"},
    {".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
    {".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}};
  // clang-format on
  const auto found = types.find(lower_ascii(file.extension().string()));
  return found != types.end() ? found->second : "application/octet-stream";
}

std::string content_type(const std::filesystem::path& file) {
  const std::string type = media_type(file);
  return type.starts_with("text/") ? type + "; charset=utf-8" : type;
}

}  // namespace hag::net
