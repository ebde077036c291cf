#include "core/hash/BucketHash.h"
#include "core/query/functions/Definitions.h"

#include <arrow/array/array_primitive.h>
#include <arrow/buffer.h>

#include <random>

namespace bucketscope::functions {
namespace {

/// The sequence of java.util.Random.
class JavaRandom {
public:
    explicit JavaRandom(uint64_t seed) : m_state(seed ^ multiplier) {}

    double next()
    {
        const uint64_t high = nextBits(26);
        return static_cast<double>(static_cast<int64_t>(high << 27 | nextBits(27))) * 0x1p-53;
    }

    /// Passes over `count` numbers, by squaring the step.
    void skip(uint64_t count)
    {
        uint64_t factor = multiplier;
        uint64_t term = increment;
        for (uint64_t steps = count * 2; steps > 0; steps >>= 1) {
            if ((steps & 1) != 0)
                m_state = m_state * factor + term;
            term *= factor + 1;
            factor *= factor;
        }
    }

private:
    static constexpr uint64_t multiplier = 0x5DEECE66D;
    static constexpr uint64_t increment = 11;

    uint64_t nextBits(int count)
    {
        m_state = m_state * multiplier + increment;
        return m_state << 16 >> (64 - count);
    }

    uint64_t m_state; ///< Only the low 48 bits count.
};

uint64_t seedOfPiece(uint64_t seed, uint64_t piece)
{
    if (piece == 0)
        return seed;
    std::seed_seq mixer{seed, seed >> 32, piece, piece >> 32};
    std::array<uint32_t, 2> words{};
    mixer.generate(words.begin(), words.end());
    return uint64_t{words[0]} << 32 | words[1];
}

Result<ExpressionPtr> bindRand(Call& call)
{
    std::random_device device;
    ARROW_ASSIGN_OR_RAISE(const int64_t seed, call.size() == 0
                                                  ? std::uniform_int_distribution<int64_t>()(device)
                                                  : call.constantInteger(0, "seed"));
    const auto kernel = [seed](const Datums&, const CallContext& context) {
        JavaRandom random(seedOfPiece(seed, context.position.piece));
        random.skip(context.position.firstRow);
        return mapValues({}, context.rows, [random]() mutable { return random.next(); });
    };
    return completeCall({.type = doubleType,
                         .name = call.name,
                         .arguments = call.arguments,
                         .kernel = kernel,
                         .deterministic = false});
}

/// The arguments from `firstKey` are the key. With no buckets, gives the hash itself.
Result<ExpressionPtr> bindHash(Call& call, size_t firstKey, HashScheme scheme, int32_t buckets)
{
    std::vector<Type> types;
    for (size_t i = firstKey; i < call.size(); ++i) {
        if (call.type(i).is(TypeKind::Void))
            ARROW_RETURN_NOT_OK(call.convert(i, intType));
        if (call.name != "hash")
            ARROW_RETURN_NOT_OK(checkHashable(scheme, call.type(i)));
        types.push_back(call.type(i));
    }
    const bool anyType = call.name == "hash";
    return call.finish(
        intType, [=](const Datums& values, const CallContext& context) -> Result<Datum> {
            std::vector<ArrayPtr> keys;
            for (const Datum& value : std::span(values).subspan(firstKey)) {
                ARROW_ASSIGN_OR_RAISE(keys.emplace_back(), toArray(value, context.rows));
            }
            ARROW_ASSIGN_OR_RAISE(std::vector<int32_t> hashes,
                                  anyType       ? hiveHash(keys, types)
                                  : buckets > 0 ? bucketIds(scheme, buckets, keys, types)
                                                : hashKeys(scheme, keys, types));
            return arrow::Int32Array(context.rows, arrow::Buffer::FromVector(std::move(hashes)));
        });
}

Result<ExpressionPtr> bindBucket(Call& call)
{
    ARROW_ASSIGN_OR_RAISE(const std::string name, call.constantText(0, "scheme"));
    ARROW_ASSIGN_OR_RAISE(const HashScheme scheme, schemeNamed(name));
    if (call.name == "bucket_hash")
        return bindHash(call, 1, scheme, 0);
    ARROW_ASSIGN_OR_RAISE(const int64_t buckets, call.constantInteger(1, "number of buckets"));
    if (buckets < 1 || !std::in_range<int32_t>(buckets))
        return fail("bucket_id takes from 1 to 2,147,483,647 buckets, not {}", buckets);
    return bindHash(call, 2, scheme, static_cast<int32_t>(buckets));
}

} // namespace

Definitions sampling()
{
    return {
        {"rand", "[seed]", "A random number from 0 up to 1; with a seed, the same on every run.",
         bindRand},
        {"hash", "value, ...", "Hive's own hash of the values, which is hive1.",
         [](Call& call) { return bindHash(call, 0, HashScheme::Hive1, 0); }},
        {"bucket_hash", "scheme, key, ...",
         "The signed hash of the key under 'hive1', 'hive2' or 'spark'.", bindBucket},
        {"bucket_id", "scheme, n, key, ...", "Which of n buckets the key belongs in, from 0.",
         bindBucket},
    };
}

} // namespace bucketscope::functions
