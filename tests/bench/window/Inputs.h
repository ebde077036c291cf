#pragma once

#include <cstdint>
#include <string>

/// Seeded tables to time the window on. Each call fills the folder that it is given.
namespace bucketscope::bench {

/// A warehouse whose one table, `sales`, is Parquet bucketed by customer.
void makeSales(const std::string& folder, int64_t rows, int buckets);
/// A warehouse whose one table, `wide`, has numbers and text.
void makeWide(const std::string& folder, int columns);
/// Someone else's table of small bucket files, with 100 in each partition.
void makeManyFiles(const std::string& folder, int files);

} // namespace bucketscope::bench
