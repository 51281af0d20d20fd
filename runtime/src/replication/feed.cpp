#include "replication/feed.hpp"

namespace rubble::replication {
namespace {

constexpr auto kUntold = Mark(0xff);
/// A cluster that the client has not been told of is taken to be this far off; m.
constexpr float kUnknownError = 0.2f;
/// Poses that are sent once gain this share of their urgency for each second that none is sent.
constexpr float kImpatience = 10;
/// In tolerances. Waiting to hear that such a correction was lost would take a round trip.
constexpr float kSurprise = 4;
constexpr float kRepeatAfter = 0.03f;  // s

}  // namespace

Feed::Feed(const Request& request, std::shared_ptr<const Subject> subject, double time)
    : ticket_(request.ticket), served_(time) {
  if (!subject || subject->fingerprint() != request.fingerprint) {
    notice_ = subject ? Notice::Different : Notice::Gone;
    notice_due_ = true;
    return;
  }
  subject_ = std::move(subject);
  marks_.resize(picture().marks.size());
  shapes_.resize(subject_->piece_count());
  if (!subject_->what().body) baseline_ = subject_->picture();
}

void Feed::prepare() {
  if (subject_ && subject_->is_gone()) {
    subject_.reset();
    baseline_.reset();
    notice_ = Notice::Gone;
    notice_due_ = true;
  }
  if (!baseline_ || unsettled_ > 0 || marks_done_ == 0 || shapes_done_ == 0) return;
  baseline_.reset();
  notice_due_ = true;
  for (const auto& [piece, told] : told_)
    if (told.pose.course != Course::Resting) shapes_[piece] = 0;
}

void Feed::write_notice(BulletinWriter& out, Parcel& parcel) {
  if (!notice_due_ || !out.add(address(), notice_)) return;
  notice_due_ = false;
  parcel.notice = notice_;
}

void Feed::write_marks(BulletinWriter& out, Parcel& parcel) {
  if (!subject_ || marks_done_ == picture().revision) return;
  const std::vector<Mark>& marks = picture().marks;
  std::array<std::vector<uint32_t>, kMarkCount> lists;
  for (uint32_t item = 0; item < marks.size(); ++item)
    if (marks[item] != marks_[item]) lists[size_t(marks[item])].push_back(item);

  // Breaks go before removals, which would hide their events.
  for (size_t mark = kMarkCount; mark-- > 0;) {
    const std::span<const uint32_t> items = lists[mark];
    if (items.empty()) continue;
    const size_t count = out.add(address(), Mark(mark), items);
    for (const uint32_t item : items.first(count)) {
      marks_[item] = Mark(mark);
      parcel.items.push_back(item);
    }
    if (count < items.size()) return;
  }
  marks_done_ = picture().revision;
}

std::optional<Feed::Need> Feed::need_of(const Mover& mover, const Occasion& now) const {
  const Pose& pose = mover.pose;
  const auto found = told_.find(pose.piece);
  if (found == told_.end()) return Need{kUnknownError * mover.size, kUnknownError, &mover};

  const Told& told = found->second;
  const auto age = float(now.time - told.time);
  const bool rests = told.pose.course == Course::Resting;
  float error = distance(Track(told.pose, mover.build, now.gravity).at(rests ? 0 : age),
                         Track(pose, mover.build, now.gravity).start, mover.build.radius);
  if (!is_told(pose)) error += kUnknownError;
  const bool is_due = error > now.tolerance || (told.surprise && age > kRepeatAfter) ||
                      (!rests && (pose.course == Course::Resting || age > kTrackLife / 2));
  if (!is_due) return std::nullopt;
  if (!std::isfinite(error)) error = kUnknownError;
  return Need{(error + now.tolerance) * mover.size, error, &mover};
}

void Feed::list_needs(const Occasion& now, std::vector<Need>& needs) {
  if (!subject_) return;
  const Picture& source = picture();
  if (shapes_done_ != source.revision) {
    const size_t known = needs.size();
    const float error = kUnknownError * (1 + kImpatience * float(now.time - served_));
    for (const Mover& mover : source.movers)
      if ((baseline_ || !mover.pose.steered) && !is_told(mover.pose))
        needs.push_back({error * mover.size, 0, &mover});
    if (needs.size() == known) shapes_done_ = source.revision;
  }
  if (shapes_done_ == source.revision) served_ = now.time;
  if (baseline_) return;
  for (const uint32_t index : source.steered)
    if (const auto need = need_of(source.movers[index], now)) needs.push_back(*need);
}

bool Feed::write_pose(const Need& need, const Occasion& now, BulletinWriter& out, Parcel& parcel) {
  const Pose& pose = need.mover->pose;
  if (!out.add(address(), pose)) return false;
  parcel.pieces.push_back(pose.piece);
  shapes_[pose.piece] = shape_of(pose);
  if (pose.steered) told_[pose.piece] = {pose, now.time, need.error > kSurprise * now.tolerance};
  if (baseline_ || !pose.steered) served_ = now.time;
  return true;
}

void Feed::on_settled(const Parcel& parcel, bool arrived) {
  unsettled_ -= !parcel.address.live;
  if (arrived) return;
  notice_due_ |= parcel.notice == notice_;
  for (const uint32_t item : parcel.items) marks_[item] = kUntold;
  for (const uint32_t piece : parcel.pieces) {
    // A later pose has taken the place of one that was steered, and has its own parcel.
    const auto told = told_.find(piece);
    const bool is_replaced =
        told != told_.end() && told->second.time > parcel.time && shapes_[piece] % 2 == 1;
    if (!is_replaced) shapes_[piece] = 0;
  }
  if (!parcel.items.empty()) marks_done_ = 0;
  if (!parcel.pieces.empty()) shapes_done_ = 0;
}

}  // namespace rubble::replication
