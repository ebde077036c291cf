#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace bucketscope::testing {

/// What a disk is sure to hold of one folder, going by no more than POSIX promises: a file's bytes
/// once the file is synced, and a name once its folder is. A rename is never torn. It is told of
/// each change after the change is made, and passes over those outside the folder.
class DiskImage {
public:
    /// All that the folder now holds is safe. It holds no links.
    explicit DiskImage(std::string folder);

    /// Makes the folder hold just what is safe.
    void restore() const;
    /// As after a power cut: of the rest, a random part has reached the disk, or with seed 0 none.
    void cutPower(unsigned seed);

    void openedToWrite(const std::string& path);
    void madeFolder(const std::string& path);
    void removed(const std::string& path);
    void renamed(const std::string& from, const std::string& to);
    void linked(const std::string& from, const std::string& to);
    void touched(const std::string& path);
    void synced(const std::string& path);

private:
    struct Node;
    using NodePtr = std::shared_ptr<Node>;
    struct Place {
        NodePtr folder;
        std::string name;

        bool is(const Place& other) const;
    };
    /// A new name has no `from`, and a deletion no `to`.
    struct Step {
        NodePtr node;
        Place from;
        Place to;

        bool needs(const Step& earlier) const;
    };

    static NodePtr read(const std::string& path);
    static void write(const Node& node, const std::string& path);
    NodePtr find(const std::string& path) const;
    Place placeOf(const std::string& path) const;
    void record(const Step& step);
    void unlink(const Place& place);
    /// The chosen steps, and those that they need.
    void makeSafe(std::vector<bool> chosen);

    std::string m_folder;
    NodePtr m_top;
    std::vector<Step> m_unsynced;
};

} // namespace bucketscope::testing
