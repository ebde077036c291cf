#include "tests/support/DiskImage.h"

#include "core/warehouse/Folders.h"

#include <filesystem>
#include <fstream>
#include <random>

namespace bucketscope::testing {

namespace fs = std::filesystem;

struct DiskImage::Node {
    bool isFolder = false;
    std::string bytes;
    fs::file_time_type modified = fs::file_time_type::clock::now();
    std::map<std::string, NodePtr> seen; ///< By programs.
    std::map<std::string, NodePtr> safe;
};

bool DiskImage::Place::is(const Place& other) const
{
    return folder && folder == other.folder && name == other.name;
}

bool DiskImage::Step::needs(const Step& earlier) const
{
    const bool deletesItsFolder =
        !to.folder && (earlier.from.folder == node || earlier.to.folder == node);
    return node == earlier.node || deletesItsFolder || from.is(earlier.from) ||
           from.is(earlier.to) || to.is(earlier.from) || to.is(earlier.to);
}

DiskImage::DiskImage(std::string folder) : m_folder(std::move(folder)), m_top(read(m_folder)) {}

DiskImage::NodePtr DiskImage::read(const std::string& path)
{
    auto node = std::make_shared<Node>(Node{fs::is_directory(path), "", fs::last_write_time(path)});
    if (node->isFolder) {
        for (const fs::directory_entry& entry : fs::directory_iterator(path))
            node->safe[entry.path().filename()] = read(entry.path());
        node->seen = node->safe;
    } else {
        node->bytes.resize(fs::file_size(path));
        std::ifstream(path, std::ios::binary).read(node->bytes.data(), std::ssize(node->bytes));
    }
    return node;
}

void DiskImage::write(const Node& node, const std::string& path)
{
    if (node.isFolder) {
        fs::create_directory(path);
        for (const auto& [name, child] : node.safe)
            write(*child, childPath(path, name));
    } else {
        std::ofstream(path, std::ios::binary) << node.bytes;
        fs::last_write_time(path, node.modified);
    }
}

void DiskImage::restore() const
{
    fs::remove_all(m_folder);
    write(*m_top, m_folder);
}

void DiskImage::cutPower(unsigned seed)
{
    std::mt19937 random(seed);
    std::vector<bool> chosen;
    while (chosen.size() < m_unsynced.size())
        chosen.push_back(seed != 0 && random() % 3 == 0);
    makeSafe(std::move(chosen));
    restore();
}

DiskImage::NodePtr DiskImage::find(const std::string& path) const
{
    if (path == m_folder)
        return m_top;
    const Place place = placeOf(path);
    const bool isThere = place.folder && place.folder->seen.contains(place.name);
    return isThere ? place.folder->seen.at(place.name) : nullptr;
}

DiskImage::Place DiskImage::placeOf(const std::string& path) const
{
    return folders::isInside(path, m_folder) ? Place{find(parentPath(path)), baseName(path)}
                                             : Place();
}

void DiskImage::record(const Step& step)
{
    if (step.from.folder)
        step.from.folder->seen.erase(step.from.name);
    if (step.to.folder)
        step.to.folder->seen[step.to.name] = step.node;
    if (step.node && (step.from.folder || step.to.folder))
        m_unsynced.push_back(step);
}

void DiskImage::makeSafe(std::vector<bool> chosen)
{
    for (size_t later = chosen.size(); later-- > 0;) {
        for (size_t earlier = 0; chosen[later] && earlier < later; ++earlier)
            chosen[earlier] = chosen[earlier] || m_unsynced[later].needs(m_unsynced[earlier]);
    }
    size_t index = 0;
    for (Step& step : std::exchange(m_unsynced, {})) {
        if (!chosen[index++]) {
            m_unsynced.push_back(std::move(step));
            continue;
        }
        if (step.from.folder)
            step.from.folder->safe.erase(step.from.name);
        if (step.to.folder)
            step.to.folder->safe[step.to.name] = step.node;
    }
}

void DiskImage::openedToWrite(const std::string& path)
{
    if (const NodePtr old = find(path))
        old->bytes.clear();
    else
        record({std::make_shared<Node>(), {}, placeOf(path)});
}

void DiskImage::madeFolder(const std::string& path)
{
    if (!folders::isInside(path, m_folder) || find(path))
        return;
    madeFolder(parentPath(path));
    record({std::make_shared<Node>(Node{true}), {}, placeOf(path)});
}

void DiskImage::unlink(const Place& place)
{
    const NodePtr node = place.folder->seen.at(place.name);
    while (!node->seen.empty())
        unlink({node, node->seen.begin()->first});
    record({node, place, {}});
}

void DiskImage::removed(const std::string& path)
{
    if (find(path))
        unlink(placeOf(path));
}

void DiskImage::renamed(const std::string& from, const std::string& to)
{
    record({find(from), placeOf(from), placeOf(to)});
}

void DiskImage::linked(const std::string& from, const std::string& to)
{
    record({find(from), {}, placeOf(to)});
}

void DiskImage::touched(const std::string& path)
{
    if (const NodePtr node = find(path))
        node->modified = fs::last_write_time(path);
}

void DiskImage::synced(const std::string& path)
{
    const NodePtr node = find(path);
    if (node && !node->isFolder)
        *node = *read(path);
    if (!node || !node->isFolder)
        return;
    std::vector<bool> chosen;
    chosen.reserve(m_unsynced.size());
    for (const Step& step : m_unsynced)
        chosen.push_back(step.from.folder == node || step.to.folder == node);
    makeSafe(std::move(chosen));
}

} // namespace bucketscope::testing
