// What one client has yet to be told of one object. Nothing is queued: what was in a lost packet
// counts as untold again, and is sent as it is by then.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "replication/subject.hpp"

namespace rubble::replication {

/// What one packet said of one object.
struct Parcel {
  Address address;
  double time = 0;  ///< s
  std::optional<Notice> notice{};
  std::vector<uint32_t> items{};   ///< Whose marks it had.
  std::vector<uint32_t> pieces{};  ///< Whose poses it had.
};

/// The moment at which a packet is written.
struct Occasion {
  double time = 0;  ///< s
  Vec3 gravity;
  float tolerance = 0;  ///< m
};

class Feed {
 public:
  /// A pose that is worth sending.
  struct Need {
    float urgency;  ///< An error times a size; m².
    float error;    ///< m
    const Mover* mover;
  };

  /// `subject` is null if the server has no such object.
  Feed(const Request& request, std::shared_ptr<const Subject> subject, double time);

  /// Call it before each packet.
  void prepare();
  Address address() const { return {ticket_, !baseline_}; }
  /// Whether it has only a refusal or a farewell to give.
  bool has_ended() const { return !subject_; }

  // Each adds to a packet, and notes that in `parcel`.
  void write_notice(BulletinWriter& out, Parcel& parcel);
  void write_marks(BulletinWriter& out, Parcel& parcel);
  bool write_pose(const Need& need, const Occasion& now, BulletinWriter& out, Parcel& parcel);
  /// Valid until the subject is next updated.
  void list_needs(const Occasion& now, std::vector<Need>& needs);

  void on_sent(const Parcel& parcel) { unsettled_ += !parcel.address.live; }
  void on_settled(const Parcel& parcel, bool arrived);

 private:
  /// What the client is taken to be following.
  struct Told {
    Pose pose;
    double time = 0;
    bool surprise = false;  ///< It was a large correction, and so is worth sending twice.
  };

  const Picture& picture() const { return baseline_ ? *baseline_ : subject_->picture(); }
  bool is_told(const Pose& pose) const { return shapes_[pose.piece] == shape_of(pose); }
  static uint64_t shape_of(const Pose& pose) { return 2 * uint64_t(pose.count) + pose.steered; }
  std::optional<Need> need_of(const Mover& mover, const Occasion& now) const;

  uint32_t ticket_;
  std::shared_ptr<const Subject> subject_;
  /// Frozen when the client asked, so that it has a whole state to start from however much breaks.
  std::optional<Picture> baseline_;
  uint32_t unsettled_ = 0;  // Packets with some of the baseline, whose fate is not known.
  Notice notice_ = Notice::Ready;
  bool notice_due_ = false;

  std::vector<Mark> marks_;        // As told.
  std::vector<uint64_t> shapes_;   // For each piece: of the cluster whose pose it last gave, or 0.
  std::map<uint32_t, Told> told_;  // By piece, for what is steered.
  // The revisions for which nothing was left to tell, or 0.
  uint64_t marks_done_ = 0, shapes_done_ = 0;
  double served_ = 0;  // s; since when the poses that are sent once have waited.
};

}  // namespace rubble::replication
